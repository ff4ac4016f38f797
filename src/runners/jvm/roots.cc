#include "runners/jvm/roots.h"

#include <re2/re2.h>

#include <algorithm>
#include <set>

#include "base/sorted.h"
#include "base/text.h"
#include "domain/file_names.h"
#include "runners/command_lines.h"
#include "system/files.h"

namespace smart_tests {

Listing list_jvm_sources(Job& job) {
  const std::string here = job.names.spelling.folder().empty() ? "" : job.names.spelling.folder() + "/";
  const std::string chosen =
      option_value(job.command, "-pl").value_or(option_value(job.command, "--projects").value_or(""));
  std::set<std::string> roots;
  for (const auto& file : job.names.spelling.workspace().files()) {
    const std::string path = "/" + file.substr(std::min(file.size(), here.size()));
    const auto at = path.find("/src/test/");
    if (!file.starts_with(here) || at == std::string::npos) continue;
    const auto language = before_first(std::string_view(path).substr(at + 10), "/");
    const auto named = [&](std::string_view module) {
      return !is_directory(std::string(module)) || path.starts_with("/" + normal_path(module) + "/src/");
    };
    if (contains(std::array{"java", "kotlin", "groovy", "scala"}, language) &&
        std::ranges::any_of(split(chosen, ","), named))
      roots.insert(path.substr(1, at + 9 + language.size()));
  }
  job.names.inputs.assign(roots.begin(), roots.end());
  return job.profile.list(job.names);
}

bool build_mentions(const Job& job, const char* regex) {
  const RE2 wanted(regex, RE2::Latin1);
  const Workspace& workspace = job.names.spelling.workspace();
  const auto mentions = [&](const std::string& file) {
    const auto name = base_name(file);
    const bool builds = name == "pom.xml" || name == "maven.config" || name.contains(".gradle");
    return builds && RE2::PartialMatch(bytes_if_any(workspace.absolute(file)), wanted);
  };
  return RE2::PartialMatch(join(job.command, " "), wanted) || std::ranges::any_of(workspace.files(), mentions);
}

bool filters_by_tag(const Job& job) {
  return build_mentions(job, "-Dgroups|<groups>|excludedGroups|(in|ex)clude(Tags|Categories|Groups|TestsMatching)");
}

}  // namespace smart_tests
