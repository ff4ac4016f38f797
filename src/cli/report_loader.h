#pragma once

#include <set>

#include "cli/context.h"
#include "reports/output_keeper.h"
#include "runners/profile.h"
#include "runners/title_index.h"

namespace smart_tests {

// Finds and reads the reports of one session.
class ReportLoader {
 public:
  ReportLoader(Context& context, const Profile& profile, const SessionName& session, const std::string& suite);

  [[nodiscard]] const Service::Candidates& candidates() const { return candidates_; }

  // From files, folders and globs, each once. A file that does not exist stays in the list, to be reported as broken.
  enum class Absence : std::uint8_t { warned_of, expected };
  std::vector<ReportFile> find(const std::vector<std::string>& arguments, Absence absence = Absence::warned_of);

  // Never throws for the file's sake: a report that cannot be read comes back with its error, and no cases.
  // Nothing for a file that a folder or a glob has brought in, and that is no report.
  std::optional<Report> load(const std::string& path, const ReadOptions& options, const Origin& origin);

 private:
  std::vector<ReportFile> files_at(const std::string& path, bool is_named);

  const Profile& profile_;
  bool namesakes_are_retries_;
  OutputKeeper output_;
  std::set<std::string> unnamed_;  // The files that `find` has taken from folders and globs.
  Service::Candidates candidates_;
  Spelling spelling_;
  FileFinder files_;
  TitleIndex titles_;
  RecordContext names_;
};

OptionSpec namesakes_option();

}  // namespace smart_tests
