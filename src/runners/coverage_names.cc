#include "runners/coverage_names.h"

#include <fmt/core.h>
#include <re2/re2.h>

#include "base/sorted.h"
#include "base/text.h"
#include "domain/file_names.h"
#include "domain/test_patterns.h"

namespace smart_tests {
namespace {

// lcov puts an underscore for each byte of a test's name that is no ASCII letter or digit.
std::string mangle(std::string_view name) {
  std::string result(name);
  std::ranges::replace_if(result, [](unsigned char letter) { return letter > 127 || std::isalnum(letter) == 0; }, '_');
  return result;
}

// Scripts differ in how many underscores they put for `::` or `//`.
std::string words_in(std::string_view name) {
  const std::string whole = mangle(name);
  std::string result;
  for (const auto word : split(whole, "_")) {
    if (!word.empty()) result.append(word).append("_");
  }
  return result;
}

}  // namespace

CoverageNames::CoverageNames(std::span<const TestPath> known) {
  const auto add = [&](Form form, const std::string& key, const TestPath& test) {
    if (auto& tests = by_form_[form][key]; tests.empty() || tests.back() != test) tests.push_back(test);
  };
  for (const auto& each : known) {
    // Bazel measures and selects whole targets, though its reports name their cases.
    const std::string target = each.name_of("target");
    const TestPath test = target.empty() ? each : each.ancestor(2);
    const std::string package = test.name_of("package");
    const auto spellings =
        target.empty() ? std::vector{runner_spelling(test)}
                       : std::vector{fmt::format("{}{}:{}", package.starts_with('@') ? "" : "//", package, target),
                                     package.empty() ? target : fmt::format("{}/{}", package, target)};
    add(exact, test.text(), test);
    for (const auto& spelling : spellings) {
      add(exact, spelling, test);
      add(mangled, mangle(spelling), test);
      add(words, words_in(spelling), test);
    }
    add(words_of_case, words_in(target.empty() ? test.name_of("testcase") : target), test);
  }
}

std::vector<TestPath> CoverageNames::fitting(std::string_view name, Form strictest, Form loosest) const {
  for (int form = strictest; form <= loosest; ++form) {
    std::string key(name);
    if (form != exact) key = form == mangled ? mangle(name) : words_in(name);
    const auto found = by_form_[form].find(key);
    if (key.empty() || found == by_form_[form].end()) continue;
    auto tests = found->second;
    sort_unique(tests);
    return tests;
  }
  return {};
}

std::vector<TestPath> CoverageNames::fitting_path(const std::string& file) const {
  static const RE2 k_of_bazel(R"(.*testlogs/(.+?)(?:/(?:shard|run)_\d+_of_\w+)?/coverage\.dat)");
  static const RE2 k_ending(R"((?:/(?:coverage|cov|lcov))?(?:\.lcov)?(?:\.\w+)?$)");
  std::string name = normal_path(file);
  if (std::string target; RE2::FullMatch(name, k_of_bazel, &target)) return fitting(target, exact, exact);
  RE2::Replace(&name, k_ending, "");
  // A name with slashes, such as that of a parameterized test, makes folders.
  for (const Form loosest : {words, words_of_case}) {
    for (std::string_view rest = name;; rest.remove_prefix(rest.find('/') + 1)) {
      if (auto tests = fitting(rest, exact, loosest); !tests.empty()) return tests;
      if (!rest.contains('/')) break;
    }
  }
  return fitting(base_name(file), exact, exact);
}

TestPath CoverageNames::only_one(const std::string& name, const std::vector<TestPath>& tests) {
  if (tests.size() == 1) return tests.front();
  if (tests.empty()) {
    unknown_.insert(name);
  } else {
    ambiguous_[name] = tests;
  }
  return {};
}

TestPath CoverageNames::test_with_id(const std::string& id) {
  return only_one(id, fitting(id, exact, exact));
}

TestPath CoverageNames::test_of(std::string_view name, const std::string& file) {
  if (name.empty()) return only_one(file, fitting_path(file));
  // `a_b` may be what lcov has made of `a-b`, even if another test has just that name.
  const auto tests = fitting(name, name == mangle(name) ? mangled : exact, words_of_case);
  if (tests.size() == 1) return tests.front();
  const auto by_path = fitting_path(file);
  const bool path_decides = by_path.size() == 1 && (tests.empty() || contains(tests, by_path.front()));
  return only_one(std::string(name), path_decides ? by_path : tests);
}

}  // namespace smart_tests
