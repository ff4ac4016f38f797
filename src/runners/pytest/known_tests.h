#pragma once

// Remembers the tests of each file from one run to the next, so that pytest need not import a file just to list it.

#include <map>
#include <set>

#include "domain/json.h"
#include "runners/driver.h"

namespace smart_tests {

struct KnownFile {
  // Each test's id after the file's name, followed by its markers, with tabs between them.
  std::vector<std::string> tests;
  std::vector<std::string> bases;  // The other files that define its classes' base classes.
  std::string shape;  // A digest of the shapes of all those files. Empty if the tests may change by themselves.
  Micros load = 0;
  std::string listed_as;  // Its absolute path as pytest spells it. Empty if it is only remembered.
};

class KnownTests {
 public:
  explicit KnownTests(Job& job);

  // Takes up the remembered files whose tests cannot have changed.
  void recall();
  void forget() { files_.clear(); }

  // By their paths in the repository.
  [[nodiscard]] const std::map<std::string, KnownFile>& files() const { return files_; }
  // Whether no other file can hold tests, so that pytest need not be asked.
  [[nodiscard]] bool is_complete() const { return is_complete_; }
  // Whether a start of pytest that lists the other files costs less than importing all files in the run itself.
  [[nodiscard]] bool is_worth_completing() const;

  // Adds what the plugin has listed in `elapsed`, and remembers it all for the next run.
  void add(const Json& listing, Micros elapsed);

 private:
  [[nodiscard]] std::string digest_of_paths() const;
  [[nodiscard]] std::string digest_of_helpers() const;
  const std::string& shape(const std::string& file);
  std::string digest_of_shapes(const std::string& file, const std::vector<std::string>& bases);
  KnownFile listed_file(const std::string& file, const Json& listed);

  Job& job_;
  std::vector<std::string> paths_;  // All files of the checkout, sorted.
  std::string settings_;            // A digest of all that may change the tests of any file.
  // The other modules of the repository that use pytest. They may define the markers, fixtures and hooks of any file.
  std::set<std::string> helpers_;
  std::map<std::string, KnownFile> files_;
  std::map<std::string, std::string> shapes_;
  std::set<std::string> extensions_{"py"};  // Those of the files that have held tests.
  bool is_complete_ = false;
  Micros start_ = 0;
  Micros load_of_others_ = 0;
};

}  // namespace smart_tests
