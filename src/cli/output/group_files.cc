#include "cli/output/group_files.h"

#include <filesystem>

#include "base/error.h"
#include "base/text.h"
#include "system/console.h"
#include "system/files.h"

namespace smart_tests {
namespace {

std::string path_of(const Arguments& arguments, std::string_view kind, std::string_view group) {
  // The vendor's client may have recorded any text as a group.
  if (group.contains('/')) throw Error("the group '{}' cannot be part of a file's name", group);
  return fmt::format("{}/{}-{}.txt", arguments.value("--split-by-groups-output-dir").value_or("."), kind, group);
}

void write_files_of(const GroupPart& group, const Profile& profile, SubsetContext& context) {
  const Arguments& arguments = context.arguments;
  const bool exclusion = arguments.has("--output-exclusion-rules");
  const Tests printed = exclusion ? group.rest : group.selected;
  const Tests others = exclusion ? group.selected : group.rest;
  const std::string subset = path_of(arguments, "subset", group.name);
  // A pipeline may go by whether the file is there, so that of an earlier run must not stay.
  std::filesystem::remove(subset);
  if (!printed.empty()) write_file(subset, profile.format(printed, exclusion ? Use::exclude : Use::run, context));
  if (arguments.has("--split-by-groups-with-rest"))
    write_file(path_of(arguments, "rest", group.name), others.empty() ? "" : profile.format(others, Use::run, context));
}

}  // namespace

std::vector<OptionSpec> group_options() {
  return {
      {"--split-by-groups", "", "In place of --bin: write subset-GROUP.txt for each --group, and subset-groups.txt"},
      {"--split-by-groups-with-rest", "", "The same, and also rest-GROUP.txt and rest-groups.txt"},
      {"--split-by-groups-output-dir", "DIR", "Where to write those (.)"}};
}

void write_group_files(std::span<const GroupPart> groups, const Profile& profile, SubsetContext& context) {
  const Arguments& arguments = context.arguments;
  const bool exclusion = arguments.has("--output-exclusion-rules");
  std::vector<std::string> with_tests;
  std::vector<std::string> without_tests;
  for (const auto& group : groups) {
    write_files_of(group, profile, context);
    if (group.name != k_no_group) {
      (group.selected.empty() ? without_tests : with_tests).push_back(group.name);
    } else if (!group.selected.empty()) {
      warn(fmt::format("{} {} no group yet, and must run too: see {}", counted(group.selected.size(), "selected test"),
                       group.selected.size() == 1 ? "has" : "have",
                       path_of(arguments, exclusion ? "rest" : "subset", k_no_group)));
    }
  }
  if (exclusion) std::swap(with_tests, without_tests);
  write_file(path_of(arguments, "subset", "groups"), join(with_tests, "\n"));
  if (arguments.has("--split-by-groups-with-rest"))
    write_file(path_of(arguments, "rest", "groups"), join(without_tests, "\n"));
}

}  // namespace smart_tests
