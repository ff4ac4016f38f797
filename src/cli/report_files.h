#pragma once

#include <optional>
#include <string>
#include <vector>

#include "runners/profile.h"

namespace smart_tests {

// The files that the arguments of `record tests` name: files, folders (their *.xml) and globs, each file once.
// A file that does not exist stays in the list, to be reported as broken.
std::vector<std::string> report_files(const std::vector<std::string>& arguments);

// Never throws for the file's sake: a report that cannot be read comes back with its error, and no cases.
Report load_report(const std::string& path, const Profile& profile, const ReadOptions& options, RecordContext& context);

}  // namespace smart_tests
