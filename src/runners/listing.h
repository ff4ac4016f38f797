#pragma once

#include "runners/profile.h"

// The ways in which profiles take candidates.
namespace smart_tests {

// The list on standard input.
std::string read_piped_list(SubsetContext& context);

// Calls `take` with each line that is not blank, trimmed. An Error from it gets `name` and the line's number.
void for_each_line(std::string_view text, std::string_view name, const std::function<void(std::string_view)>& take);
void for_each_piped_line(SubsetContext& context, const std::function<void(std::string_view)>& take);

TestPath file_candidate(std::string_view name, SubsetContext& context);

// A file on each line of standard input. A name is a glob only if no file has it.
Listing list_piped_files(SubsetContext& context);

// The same for a runner that lists its own files. A list that has helpers in it was made in another way.
Listing list_test_files(SubsetContext& context);

// The arguments: files, globs, `@LIST`, and folders, which are searched for names that match a mask. Without
// arguments, as `list_piped_files`.
Listing list_named_files(SubsetContext& context, const std::vector<std::string>& masks);

// The cases of the reports that the arguments name, for a runner that lists by a dry run.
std::vector<ReportedCase> cases_of_inputs(const SubsetContext& context);

}  // namespace smart_tests
