#include "evidence/implicit_dependencies.h"

#include <array>

#include "base/sorted.h"
#include "base/text.h"
#include "domain/file_names.h"
#include "evidence/file_kinds.h"
#include "evidence/manifests.h"
#include "evidence/source_lines.h"

namespace smart_tests {
namespace {

using namespace std::string_view_literals;

// Every test below a set-up file depends on it, and every file of a Go package on the others, so these edges say
// little about which test will fail.
constexpr float k_shared_by_all = 0.25F;
// The user of an interface may be given some other class.
constexpr float k_implementing_class = 0.5F;
// A name that may mean more documents than this is not followed, or a large site would fill the graph with such edges.
constexpr std::size_t k_most_documents = 1000;

void add(FileId file, float strength, std::vector<Edge>& found) {
  found.push_back({.file = file, .strength = strength, .kind = EdgeKind::implicit});
}

std::span<const FileId> files_under(const auto& index, std::string_view key) {
  const auto found = index.find(key);
  return found != index.end() ? std::span<const FileId>(found->second) : std::span<const FileId>();
}

}  // namespace

ImplicitDependencies::ImplicitDependencies(const FileTable& files, const NameIndex& names, ImportResolver& resolver)
    : files_(files), names_(names) {
  for (const FileId file : files.ids()) {
    const std::string_view path = files[file].path;
    if (contains(std::array{"c"sv, "cc"sv, "cpp"sv, "cxx"sv, "m"sv, "mm"sv}, extension_of(path)) &&
        !is_named_as_test(path))
      implementations_by_stem_[stem_of(path)].push_back(file);
    if (const auto folder = folder_set_up_by(path)) set_up_files_by_folder_[*folder].push_back(file);
    if (is_manifest(path)) {
      for (const auto import : files[file].summary.imports())
        resolver.resolve(import, file, set_up_files_by_folder_[folder_of(path)]);
    }
    if (const std::string test = test_of_snapshot(path); !test.empty()) {
      if (const auto owner = files.find(test)) snapshots_by_test_[files[*owner].path].push_back(file);
    }
    if (is_document(path)) {
      documents_by_name_[base_name(path)].push_back(file);
      documents_by_name_[extension_of(path)].push_back(file);
    }
    if (!path.ends_with('/')) continue;
    // A Go import is the module's path followed by the package's folder, and the module's path is not known here.
    for (auto suffix = path; !suffix.empty(); suffix.remove_prefix(suffix.find('/') + 1))
      go_packages_by_suffix_[suffix].push_back(file);
  }
}

void ImplicitDependencies::find(FileId user, std::vector<Edge>& found) const {
  const std::string_view path = files_[user].path;
  if (path.ends_with('/')) {
    add_go_package_files(user, found);
  } else if (path.ends_with(".go")) {
    add_go_packages(user, found);
  } else {
    if (uses_classes_without_imports(path)) add_implementing_classes(path, found);
    if (contains(std::array{"h"sv, "hh"sv, "hpp"sv}, extension_of(path))) {
      for (const FileId file : files_under(implementations_by_stem_, stem_of(path))) add(file, 1, found);
    }
    if (files_[user].is_test && !set_up_files_by_folder_.empty()) add_set_up_files(path, found);
    for (const FileId file : files_under(snapshots_by_test_, path)) add(file, 1, found);
  }
}

// The folder that the name counts from is not known. A name with a wildcard or a placeholder may mean any document.
void ImplicitDependencies::find_documents(std::string_view name, std::vector<FileId>& found) const {
  const auto base = base_name(name);
  const bool is_pattern = base.starts_with('.') || base.find_first_of("*?{%$") != std::string_view::npos;
  const auto documents = files_under(documents_by_name_, is_pattern ? extension_of(base) : base);
  if (documents.size() <= k_most_documents) found.insert(found.end(), documents.begin(), documents.end());
}

void ImplicitDependencies::add_implementing_classes(std::string_view path, std::vector<Edge>& found) const {
  const auto add_class = [&](const std::string& class_name) {
    if (const auto* name = names_.find(name_term(class_name)))
      names_.for_each_file(name->providers, [&](FileId file) { add(file, k_implementing_class, found); });
  };
  const std::string stem(stem_of(path));
  add_class(stem + "Impl");
  add_class("Default" + stem);
  if (path.ends_with(".cs") && stem.starts_with('I')) add_class(stem.substr(1));
}

void ImplicitDependencies::add_go_packages(FileId user, std::vector<Edge>& found) const {
  if (const auto own = files_.find(go_package_of(files_[user].path))) add(*own, k_shared_by_all, found);
  if (files_[user].is_only_in_change) return;
  for (const auto import : files_[user].summary.imports()) {
    const bool has_host = before_first(import, "/").contains('.');
    if ((!has_host && !import.contains('/')) || is_document(import)) continue;
    const std::string folder = std::string(import) + "/";
    bool is_found = false;
    for (std::string_view suffix = folder; !suffix.empty() && !is_found; suffix.remove_prefix(suffix.find('/') + 1)) {
      for (const FileId package : files_under(go_packages_by_suffix_, suffix)) {
        add(package, 1, found);
        is_found |= !files_[package].is_only_in_change;
      }
    }
    // An import that matches no folder is another module, or else the package at the root of this one.
    if (const auto root = has_host && !is_found ? files_.find("./") : std::nullopt) add(*root, k_shared_by_all, found);
  }
}

void ImplicitDependencies::add_go_package_files(FileId package, std::vector<Edge>& found) const {
  const std::string_view folder = files_[package].path == "./" ? ""sv : files_[package].path;
  for (const FileId file : files_.starting_with(folder)) {
    const auto name = std::string_view(files_[file].path).substr(folder.size());
    if (!name.contains('/') && name.ends_with(".go") && !name.ends_with("_test.go")) add(file, 1, found);
  }
}

void ImplicitDependencies::add_set_up_files(std::string_view test, std::vector<Edge>& found) const {
  for (auto folder = test; !folder.empty();) {
    folder = folder_of(folder);
    for (const FileId file : files_under(set_up_files_by_folder_, folder)) {
      if (files_[file].path.ends_with(".py") == test.ends_with(".py")) add(file, k_shared_by_all, found);
    }
  }
}

}  // namespace smart_tests
