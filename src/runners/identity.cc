#include "runners/identity.h"

#include "base/sorted.h"
#include "domain/file_names.h"

namespace smart_tests {
namespace {

TestPath in_module(const FileFinder::ClassLocation& location, std::string_view name) {
  const std::string holder = module_name(location.file) + (location.inner.empty() ? "" : "." + location.inner);
  return TestPath::of_parts({{"file", location.file}, {"class", holder}, {"testcase", name}});
}

// A Python file that could not be imported, or was skipped whole, is reported as a case that is named after the module.
// Returns the file's path for such a case.
std::optional<TestPath> whole_module(const ReportedCase& reported, RecordContext& context) {
  const bool classless = reported.class_name.empty() || reported.class_name.starts_with("unittest.loader.");
  if (!classless || reported.result.status == Status::passed) return std::nullopt;
  const auto& module = context.files.find_class(reported.name);
  if (!module || !module->inner.empty() || !module->file.ends_with(".py")) return std::nullopt;
  return TestPath::of_file(module->file);
}

bool holds_tests(const std::string& file, const RecordContext& context) {
  return looks_like_test_file(file) || is_named_as_test(file) || context.candidates.contains(TestPath::of_file(file));
}

}  // namespace

std::string stored_file(std::string_view name, RecordContext& context) {
  std::string literal = context.spelling.stored(name);
  const bool inside = !is_absolute_path(literal) && !literal.starts_with("../");
  if (is_absolute_path(name) && inside) return literal;
  // This is a shortcut for a candidate's file. `find_file` would give the same file, but would first index the names of
  // all the files.
  const TestPath file = TestPath::of_file(literal);
  if (inside && (context.spelling.folder().empty() ? context.candidates.has_file(file)
                                                   : context.candidates.has_handed_file(file)))
    return literal;
  return context.files.find_file(name).value_or(literal);
}

std::string named_file(const ReportedCase& reported, RecordContext& context) {
  if (!reported.file.empty()) return stored_file(reported.file, context);
  for (const std::string* name : {&reported.class_name, &reported.suite}) {
    if (!is_source_file(*name)) continue;
    if (auto file = context.files.find_file(*name)) return std::move(*file);
    if (is_named_as_test(*name)) return stored_file(*name, context);
  }
  return "";
}

TestPath path_in_file(const std::string& file, const ReportedCase& reported) {
  const auto only_the_file = [&](const std::string& name) {
    return name == reported.file ||
           (name.ends_with(base_name(file)) && is_source_file(name) && base_name(normal_path(name)) == base_name(file));
  };
  const std::string& holder = reported.class_name.empty() ? reported.suite : reported.class_name;
  return TestPath::of_parts(
      {{"file", file},
       {reported.class_name.empty() ? "testsuite" : "class", only_the_file(holder) ? std::string_view() : holder},
       {"testcase", reported.name}});
}

TestPath path_by_file(const ReportedCase& reported, RecordContext& context) {
  std::string file = named_file(reported, context);
  // For an inherited test pytest's file attribute names the base class's file, and only the class name is right.
  if (file.empty() || file.ends_with(".py")) {
    if (auto module = whole_module(reported, context);
        module && (file.empty() || !reported.class_name.empty() || module->file() == file))
      return std::move(*module);
    if (const std::string module = module_name(file);
        !file.empty() && (reported.class_name + ".").starts_with(module + "."))
      return TestPath::of_parts({{"file", file}, {"class", reported.class_name}, {"testcase", reported.name}});
    if (const auto& location = context.files.find_class(reported.class_name)) {
      if (location->file.ends_with(".py")) return in_module(*location, reported.name);
      if (file.empty() && holds_tests(location->file, context)) file = location->file;
    }
  }
  return path_in_file(file, reported);
}

}  // namespace smart_tests
