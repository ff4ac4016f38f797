#include <re2/re2.h>

#include <map>
#include <set>

#include "base/error.h"
#include "base/text.h"
#include "domain/file_names.h"
#include "runners/jvm/profiles.h"
#include "runners/listing.h"
#include "runners/maven/pom.h"
#include "runners/selectors.h"
#include "system/files.h"

namespace smart_tests {
namespace {

constexpr const char* k_created_file = "--test-compile-created-file";

// Class names, keyed by the folder whose POM decides whether they run.
using Classes = std::multimap<std::string, std::string>;

Classes compiled_classes(const std::vector<std::string>& lists) {
  Classes classes;
  for (const auto& list : lists) {
    for_each_line(read_text(list), list, [&](std::string_view line) {
      const std::string file = normal_path(line);
      if ((is_jvm_source(file) || file.ends_with(".class")) && !file.contains('$'))
        classes.emplace(folder_of(list), replace_all(file.substr(0, file.rfind('.')), "/", "."));
    });
  }
  return classes;
}

Classes found_classes(const SubsetContext& context) {
  if (context.arguments.has("--scan-test-compile-lst")) {
    auto lists = expand_glob("**/createdFiles.lst");
    std::erase_if(lists, [](const std::string& list) { return list.contains("/compile/"); });
    return compiled_classes(lists);
  }
  if (context.arguments.has(k_created_file)) return compiled_classes(context.arguments.all(k_created_file));
  Classes classes;
  for (const auto& each : concrete_classes(context.inputs))
    classes.emplace(each.file.substr(0, each.file.size() - each.path.size()), each.name);
  return classes;
}

Listing list(SubsetContext& context) {
  Listing listing;
  if (context.arguments.has("--scan-dryrun-results")) {
    context.inputs = expand_glob("**/target/surefire-reports/TEST-*.xml");
    for (const auto& reported : cases_of_inputs(context)) listing.candidates.push_back(class_path(reported.suite));
  } else {
    std::map<std::string, SurefirePatterns> patterns;
    for (const auto& [folder, name] : found_classes(context)) {
      if (!patterns.contains(folder)) patterns[folder] = patterns_for(folder, context.arguments.has("--failsafe"));
      if (patterns[folder].takes(name)) listing.candidates.push_back(class_path(name));
    }
  }
  for (const auto& pattern : context.arguments.all("--exclude")) {
    const RE2 regex(pattern, RE2::Quiet);
    if (!regex.ok()) throw Error("--exclude: {}", regex.error());
    std::erase_if(listing.candidates,
                  [&](const TestPath& test) { return RE2::PartialMatch(test.name_of("class"), regex); });
  }
  return listing;
}

// To Surefire, `a.FooTest` also means `b.a.FooTest`. A name that would match another candidate is printed as a regex.
std::string format(Tests tests, Use use, SubsetContext& context) {
  if (tests.empty()) return use == Use::run ? fmt::format("%regex[{}]", k_no_such_test) : "";
  std::set<std::string> tails;
  for (const auto& other : others_than(tests, context)) {
    const std::string name = other.name_of("class");
    for (auto dot = name.find('.'); dot != std::string::npos; dot = name.find('.', dot + 1))
      tails.insert(name.substr(dot + 1));
  }
  return one_per_line(tests, [&](const TestPath& test) {
    return tails.contains(test.name_of("class")) ? surefire_regex(test) : test.name_of("class");
  });
}

}  // namespace

Profile maven_profile() {
  Profile profile = classes_profile("maven", "Test classes below source folders, for -Dsurefire.includesFile");
  profile.subset_options = {
      {"--failsafe", "", "List Failsafe's classes, for -Dfailsafe.includesFile"},
      {"--exclude", "REGEX", "Leave out classes whose name has a match; repeatable"},
      {k_created_file, "FILE", "Take the classes from this createdFiles.lst; repeatable"},
      {"--scan-test-compile-lst", "", "Take them from every createdFiles.lst of `mvn test-compile`"},
      {"--scan-dryrun-results", "", "Take them from the reports of a dry run"}};
  profile.list = list;
  profile.format = format;
  profile.needs_other_tests = true;
  return profile;
}

}  // namespace smart_tests
