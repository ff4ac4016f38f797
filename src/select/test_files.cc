#include "select/test_files.h"

#include <algorithm>
#include <map>

#include "domain/file_names.h"

namespace smart_tests {

std::vector<std::vector<const MappedFile*>> files_of_tests(const Plan& plan, const SourceMap& map) {
  FileFinder finder("", {[&] {
                      std::vector<std::string> paths;
                      paths.reserve(map.files.size());
                      for (const auto& file : map.files) paths.push_back(file.path);
                      return paths;
                    }});
  std::map<std::string_view, std::vector<const MappedFile*>> go_tests;
  for (const auto& file : map.files) {
    if (file.path.ends_with("_test.go")) go_tests[folder_of(file.path)].push_back(&file);
  }
  const auto files_of = [&](const RankedTest& test) -> std::vector<const MappedFile*> {
    const std::string own = test.path.file();
    if (const MappedFile* file = map.find(own.empty() ? test.source.file() : own)) return {file};
    const std::string name = test.path.name_of("class");
    if (!own.empty() || name.empty()) return {};
    for (std::string_view tail = name; !go_tests.empty();
         tail.remove_prefix(tail.contains('/') ? tail.find('/') + 1 : tail.size())) {
      if (const auto package = go_tests.find(tail); package != go_tests.end()) return package->second;
      if (tail.empty()) break;
    }
    const auto& found = finder.find_class(name);
    return found ? std::vector{map.find(found->file)} : std::vector<const MappedFile*>();
  };
  std::vector<std::vector<const MappedFile*>> files;
  std::ranges::transform(plan.tests, std::back_inserter(files), files_of);
  return files;
}

}  // namespace smart_tests
