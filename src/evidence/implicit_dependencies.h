#pragma once

// The dependencies that come from the conventions of a language or a test runner, and that no import of a file spells
// out. A new convention belongs here, and the ranking and the strategies then both follow it.
//
//   A C or C++ header    depends on the implementation files of the same name.
//   An interface         depends on the classes named after it: `TaxImpl`, `DefaultTax`, and `Tax` for C#'s `ITax`.
//   A Go file            depends on its own package and on those that it imports, and a package on its files.
//   A test               depends on its runner's set-up files in the folders above it, such as `conftest.py`, on
//                        those that a manifest there names, and on its stored snapshots.
//   Any file             depends on the documents whose names it quotes.

#include <string_view>
#include <unordered_map>
#include <vector>

#include "evidence/edge.h"
#include "evidence/file_table.h"
#include "evidence/import_resolver.h"
#include "evidence/name_index.h"

namespace smart_tests {

class ImplicitDependencies {
 public:
  ImplicitDependencies(const FileTable& files, const NameIndex& names, ImportResolver& resolver);

  // Appends those of one file.
  void find(FileId user, std::vector<Edge>& found) const;
  // Appends the documents that a quoted name, such as `README.md` or `docs/*.md`, may mean.
  void find_documents(std::string_view name, std::vector<FileId>& found) const;

 private:
  using FilesByText = std::unordered_map<std::string_view, std::vector<FileId>>;

  void add_implementing_classes(std::string_view path, std::vector<Edge>& found) const;
  void add_go_packages(FileId user, std::vector<Edge>& found) const;
  void add_go_package_files(FileId package, std::vector<Edge>& found) const;
  void add_set_up_files(std::string_view test, std::vector<Edge>& found) const;

  const FileTable& files_;
  const NameIndex& names_;
  FilesByText implementations_by_stem_;
  FilesByText go_packages_by_suffix_;
  FilesByText set_up_files_by_folder_;
  FilesByText snapshots_by_test_;
  FilesByText documents_by_name_;  // Each is also there by its extension.
};

}  // namespace smart_tests
