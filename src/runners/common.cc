#include "runners/common.h"

#include "base/text.h"
#include "domain/file_names.h"
#include "system/console.h"
#include "system/files.h"

namespace smart_tests {
namespace {

TestPath in_module(const FileFinder::ClassLocation& location, std::string_view name) {
  return TestPath::of_file(location.file)
      .add("class", module_name(location.file) + (location.inner.empty() ? "" : "." + location.inner))
      .add("testcase", name);
}

// pytest reports a file that it could not import, or skipped whole, as a case named after the module.
std::optional<TestPath> whole_module(const ReportedCase& reported, RecordContext& context) {
  if (!reported.class_name.empty() || reported.result.status == Status::passed) return std::nullopt;
  const auto& module = context.files.find_class(reported.name);
  if (!module || !module->inner.empty() || !module->file.ends_with(".py")) return std::nullopt;
  return TestPath::of_file(module->file);
}

std::string file_in_place_of_name(const ReportedCase& reported, RecordContext& context) {
  for (const std::string* name : {&reported.class_name, &reported.suite}) {
    if (!is_source_file(*name)) continue;
    if (const auto& file = context.files.find_file(*name)) return *file;
  }
  return "";
}

}  // namespace

std::string read_piped_list() {
  if (input_is_terminal()) warn("reading the list of tests from the terminal; end it with Ctrl-D");
  return read_standard_input();
}

void for_each_line(std::string_view text, std::string_view name, const std::function<void(std::string_view)>& take) {
  std::size_t number = 0;
  try {
    for (const auto line : lines_of(text)) {
      ++number;
      if (!trim(line).empty()) take(trim(line));
    }
  } catch (const Error& error) {
    throw Error("{}:{}: {}", name, number, error.what());
  }
}

std::string one_per_line(std::span<const TestPath> tests, const std::function<std::string(const TestPath&)>& selector) {
  std::string lines;
  for (const auto& test : tests) {
    const std::string line = selector(test);
    if (line.empty() || line.contains('\n')) throw Error("{} cannot be given to this runner", test.display());
    // The runner would take it for an option.
    lines.append(lines.empty() ? "" : "\n").append(line.starts_with('-') ? "./" : "").append(line);
  }
  return lines;
}

std::string stored_file(std::string_view name, RecordContext& context) {
  std::string literal = context.spelling.stored(name);
  const bool inside = !is_absolute_path(literal) && !literal.starts_with("../");
  if (is_absolute_path(name) && inside) return literal;
  return context.files.find_file(name).value_or(literal);
}

TestPath path_by_file(const ReportedCase& reported, RecordContext& context) {
  std::string file =
      reported.file.empty() ? file_in_place_of_name(reported, context) : stored_file(reported.file, context);
  // For an inherited test pytest's file attribute names the base class's file, and only the class name is right.
  if (file.empty() || file.ends_with(".py")) {
    if (auto module = whole_module(reported, context)) return std::move(*module);
    if (const auto& location = context.files.find_class(reported.class_name)) {
      if (location->file.ends_with(".py")) return in_module(*location, reported.name);
      if (file.empty()) file = location->file;
    }
  }
  TestPath path = TestPath::of_file(file);
  if (reported.class_name.empty()) {
    if (reported.suite != reported.file && reported.suite != file) path.add("testsuite", reported.suite);
  } else if (reported.class_name != reported.file && reported.class_name != file) {
    path.add("class", reported.class_name);
  }
  return path.add("testcase", reported.name);
}

}  // namespace smart_tests
