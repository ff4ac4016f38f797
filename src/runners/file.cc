#include <filesystem>

#include "runners/common.h"
#include "system/files.h"

namespace smart_tests {
namespace {

TestPath parse(std::string_view name, SubsetContext& context) {
  const std::string file = context.spelling.stored_candidate(name);
  if (file.empty()) throw Error("'{}' is the whole repository, not a test file", name);
  return TestPath::of_file(file);
}

// A name is a pattern only if no file has it.
std::vector<std::string> expanded(std::string_view name, const Spelling& spelling) {
  if (name.find_first_of("*?") == std::string_view::npos) return {std::string(name)};
  const std::string path = std::filesystem::path(spelling.workspace().absolute(spelling.folder())) / name;
  auto files = is_file(path) ? std::vector<std::string>() : expand_glob(path);
  if (files.empty()) files.emplace_back(name);
  return files;
}

Listing list(SubsetContext& context) {
  Listing listing;
  for_each_line(read_piped_list(), "standard input", [&](std::string_view line) {
    for (const auto& name : expanded(line, context.spelling)) listing.candidates.push_back(parse(name, context));
  });
  return listing;
}

std::string format(std::span<const TestPath> tests, Use /*use*/, SubsetContext& context) {
  return one_per_line(tests, [&](const TestPath& test) { return context.spelling.spelled(test.file()); });
}

}  // namespace

Profile file_profile() {
  return {.name = "file",
          .help = "Any runner that takes test files, listed one a line on standard input",
          .depth = 1,
          .selects_files = true,
          .record_options = {{"--file-path-attribute", "NAME",
                              "JUnit attribute that holds the file; repeatable (file, filepath)"}},
          .list = list,
          .parse = parse,
          .can_select = [](const TestPath& test) { return test.depth() == 1 && !test.file().empty(); },
          .format = format,
          .identify = [](ReportedCase& reported,
                         RecordContext& context) { reported.result.path = path_by_file(reported, context); }};
}

}  // namespace smart_tests
