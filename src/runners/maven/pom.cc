#include "runners/maven/pom.h"

#include <re2/re2.h>

#include <algorithm>
#include <filesystem>

#include "base/glob.h"
#include "base/sorted.h"
#include "base/text.h"
#include "reports/nested_handler.h"
#include "system/files.h"

namespace smart_tests {
namespace {

class PomHandler final : public NestedHandler {
 public:
  explicit PomHandler(SurefirePatterns& found) : found_(found) {}

 private:
  void enter(std::string_view element, const XmlAttributes& /*attributes*/) override {
    in_profiles_ |= element == "profiles";
  }

  void leave(std::string_view element) override {
    const std::string text(trim(take_text()));
    if (element == "profiles") in_profiles_ = false;
    if (element == "artifactId" && ancestor() == "plugin") plugin_ = text;
    if (ancestor(2) == "configuration" && (element == "include" || element == "exclude")) {
      for (const auto part : text.starts_with("%regex[") ? std::vector<std::string_view>{text} : split(text, ",")) {
        const bool negated = trim(part).starts_with('!');
        (element == "include" && !negated ? lists_.includes : lists_.excludes)
            .emplace_back(trim(part).substr(negated ? 1 : 0));
      }
    }
    if (element != "plugin") return;
    if (!in_profiles_ && plugin_ == (found_.failsafe ? "maven-failsafe-plugin" : "maven-surefire-plugin")) {
      append(found_.includes, lists_.includes);
      append(found_.excludes, lists_.excludes);
    }
    lists_ = {};
  }

  SurefirePatterns& found_;
  SurefirePatterns lists_;
  std::string plugin_;
  bool in_profiles_ = false;
};

bool matches(std::string_view pattern, const std::string& stem) {
  if (pattern.starts_with("%regex["))
    return RE2::FullMatch(stem + ".class", RE2(std::string(pattern.substr(7, pattern.size() - 8)), RE2::Quiet));
  for (const std::string_view extension : {".java", ".class", ".*"}) {
    if (pattern.ends_with(extension) && (extension != ".*" || pattern.contains('/')))
      pattern.remove_suffix(extension.size());
  }
  return glob_matches("**/" + replace_all(pattern, ".", "/"), stem);
}

}  // namespace

bool SurefirePatterns::takes(std::string_view class_name) const {
  const std::string stem = replace_all(class_name, ".", "/");
  const auto fits = [&](std::string_view pattern) { return matches(pattern, stem); };
  if (std::ranges::any_of(excludes, fits)) return false;
  if (std::ranges::any_of(includes, fits)) return true;
  // A pattern with a `${property}` could stand for anything, so the default patterns are tried then.
  if (!includes.empty() && std::ranges::none_of(includes, [](const auto& pattern) { return pattern.contains("${"); }))
    return false;
  return failsafe ? std::ranges::any_of(std::array{"IT*", "*IT", "*ITCase"}, fits)
                  : std::ranges::any_of(std::array{"Test*", "*Test", "*Tests", "*TestCase", "*Spec"}, fits);
}

SurefirePatterns patterns_for(const std::string& folder, bool failsafe) {
  SurefirePatterns patterns{.failsafe = failsafe};
  for (auto place = std::filesystem::absolute(folder.empty() ? "." : folder); place.has_relative_path();
       place = place.parent_path()) {
    const std::string pom = place / "pom.xml";
    SurefirePatterns own{.failsafe = failsafe};
    if (is_file(pom)) read_xml_file(pom, [&](std::string_view /*root*/) { return std::make_unique<PomHandler>(own); });
    if (patterns.includes.empty()) patterns.includes = own.includes;
    if (patterns.excludes.empty()) patterns.excludes = own.excludes;
    if (std::filesystem::exists(place / ".git")) break;
  }
  return patterns;
}

}  // namespace smart_tests
