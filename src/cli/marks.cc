#include "cli/marks.h"

#include "base/error.h"
#include "base/text.h"
#include "checkout/git_output.h"
#include "domain/file_names.h"
#include "domain/test_patterns.h"
#include "execute/context.h"
#include "system/environment.h"
#include "system/files.h"

namespace smart_tests {

std::string pattern_here(Context& context, const std::string& given) {
  if (trim(given).empty()) throw Error("a test's name cannot be empty");
  const Workspace& workspace = context.workspace();
  const std::string file(before_first(given, "::"));
  const std::string stored =
      is_absolute_path(file) ? workspace.relative(file) : normal_path(path_in(workspace.folder, file));
  const bool is_there =
      !stored.empty() && (is_file(workspace.absolute(stored)) || is_directory(workspace.absolute(stored)));
  std::string pattern = is_there ? stored + given.substr(file.size()) : std::string(trim(given));
  // Without a folder it would match at any depth.
  if (is_there && !pattern.contains('/') && !pattern.contains("::")) pattern.insert(0, "/");
  TestPatterns().add(pattern);
  return pattern;
}

std::vector<Mark> marks_for(Context& context, const std::string& tag, std::span<const std::string> tests) {
  const Arguments& arguments = context.arguments();
  std::string by = arguments.value("--by").value_or("");
  for (const char* variable : {"GITHUB_ACTOR", "GITLAB_USER_LOGIN", "USER"}) {
    if (by.empty()) by = environment(variable);
  }
  std::vector<Mark> marks;
  for (const auto& test : tests) {
    marks.push_back({.tag = tag,
                     .test = pattern_here(context, test),
                     .suite = arguments.value("--test-suite").value_or(""),
                     .by = by.empty() ? "the command line" : by,
                     .why = arguments.value("--reason").value_or("")});
  }
  return marks;
}

}  // namespace smart_tests
