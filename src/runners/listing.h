#pragma once

// Helpers for a profile's `list`, which reads the candidates from standard input or from the command's arguments.

#include "runners/profile.h"

namespace smart_tests {

// Returns the text on standard input, or `context.listing` if that is set.
std::string read_piped_list(SubsetContext& context);

// Calls `take` with each line that is not blank, trimmed. If `take` throws Error, `name` and the line's number are
// added to the message.
void for_each_line(std::string_view text, std::string_view name, const std::function<void(std::string_view)>& take);
void for_each_piped_line(SubsetContext& context, const std::function<void(std::string_view)>& take);

TestPath file_candidate(std::string_view name, SubsetContext& context);

// Reads a file name from each line of standard input. A name is taken as a glob only if no file has that name.
Listing list_piped_files(SubsetContext& context);

// Like `list_piped_files`, for a runner that lists its own files. It sets `by_runner`, unless the list has helper files
// in it, which shows that the runner did not make it.
Listing list_test_files(SubsetContext& context);

// Lists the files that the arguments name. An argument is a file, a glob, `@LIST`, or a folder, which is searched for
// names that match a mask. Without arguments it calls `list_piped_files`.
Listing list_named_files(SubsetContext& context, const std::vector<std::string>& masks);

// The cases of the reports that the arguments name, for a runner that lists by a dry run.
std::vector<ReportedCase> cases_of_inputs(const SubsetContext& context);

}  // namespace smart_tests
