#include "cli/report_files.h"

#include <algorithm>
#include <filesystem>
#include <set>

#include "domain/file_names.h"
#include "runners/common.h"
#include "system/console.h"
#include "system/files.h"

namespace smart_tests {
namespace {

std::vector<std::string> files_of(const std::string& argument) {
  if (is_file(argument)) return {argument};
  if (!is_directory(argument))
    return argument.find_first_of("*?[") == std::string::npos ? std::vector{argument} : expand_glob(argument);
  std::set<std::string> files;
  for (const auto& entry : std::filesystem::directory_iterator(argument)) {
    if (entry.path().extension() == ".xml" && !entry.path().filename().string().starts_with('.'))
      files.insert(entry.path());
  }
  return {files.begin(), files.end()};
}

}  // namespace

std::vector<std::string> report_files(const std::vector<std::string>& arguments) {
  std::vector<std::string> files;
  std::set<std::string> seen;
  for (const auto& argument : arguments) {
    const auto found = files_of(argument);
    if (found.empty()) warn(fmt::format("{}: no report found", argument));
    std::ranges::copy_if(found, std::back_inserter(files), [&](const std::string& file) {
      return seen.insert(normal_path(std::filesystem::absolute(file).string())).second;
    });
  }
  return files;
}

Report load_report(const std::string& path, const Profile& profile, const ReadOptions& options,
                   RecordContext& context) {
  Report report{.name = path, .runner = profile.name};
  try {
    read_report(path, options, [&](ReportedCase reported) {
      TestPath& test = reported.result.path;
      if (test.empty()) {
        profile.identify(reported, context);
      } else if (const std::string file = test.file(); !file.empty()) {
        test = test.moved_to(stored_file(file, context));
      }
      // A case may have no name at all, and its failure still counts.
      if (test.empty()) test.add("testcase", "(unnamed)");
      report.time = std::max(report.time, reported.result.started_at.value_or(0));
      report.cases.push_back(std::move(reported.result));
    });
    if (report.time == 0) report.time = modified_at(path);
  } catch (const Error& error) {
    report.cases.clear();
    report.error = error.what();
  }
  report.digest = content_digest(report);
  return report;
}

}  // namespace smart_tests
