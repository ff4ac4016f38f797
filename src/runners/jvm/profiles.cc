#include "runners/jvm/profiles.h"

#include <re2/re2.h>

#include <filesystem>

#include "base/error.h"
#include "base/text.h"
#include "domain/file_names.h"
#include "runners/selectors.h"

namespace smart_tests {
namespace {

// Returns the report's folder, which tells modules apart, or "". Two modules may each have a class of the same name,
// and a pass in one is no retry of a failure in the other.
std::string module_of(RecordContext& context) {
  const std::string report = "/" + context.spelling.stored(std::filesystem::absolute(context.report).string());
  for (const char* results : {"/target/surefire-reports/", "/target/failsafe-reports/", "/build/test-results/"}) {
    if (report.contains(results)) return std::string(folder_of(report).substr(1));
  }
  return "";
}

void identify(ReportedCase& reported, RecordContext& context) {
  // A report may give a display name in place of the class. The suite's name is then the better guess.
  const bool suite_is_better =
      reported.class_name.empty() || (!reported.class_name.contains('.') && reported.suite.contains('.'));
  const std::string& name = suite_is_better ? reported.suite : reported.class_name;
  const auto outer = before_first(name, "$");
  reported.result.path = class_path(outer).add("testcase", reported.name);
  reported.result.variant = module_of(context) + name.substr(outer.size());
}

}  // namespace

Profile classes_profile(std::string name, std::string help) {
  return {.name = std::move(name),
          .help = std::move(help),
          .depth = 1,
          .input = "SOURCE-ROOT...",
          .parse = [](std::string_view line, SubsetContext& /*context*/) { return class_path(line); },
          .can_select = made_of({"class"}),
          .identify = identify};
}

TestPath class_path(std::string_view name) {
  return TestPath().add("class", before_first(name, "$"));
}

std::string class_file_stem(const TestPath& test) {
  return replace_all(test.name_of("class"), ".", "/");
}

std::vector<JvmClass> test_classes(const SubsetContext& context) {
  static const RE2 k_name("(Tests?|TestCase|Spec)$");
  auto classes = concrete_classes(context.inputs);
  std::erase_if(classes, [](const JvmClass& each) { return !each.has_tests && !RE2::PartialMatch(each.name, k_name); });
  return classes;
}

std::string surefire_regex(const TestPath& test) {
  return fmt::format(R"(%regex[{}(\$.*)?\.class])", class_file_stem(test));
}

}  // namespace smart_tests
