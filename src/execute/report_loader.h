#pragma once

// Turns report files into the cases that `record tests` and `run` record, with the test path that the profile gives
// each case.

#include <set>

#include "execute/context.h"
#include "reports/output_keeper.h"
#include "runners/profile.h"
#include "runners/title_index.h"

namespace smart_tests {

// Finds and reads the reports of one session.
class ReportLoader {
 public:
  // Without `candidates`, it asks the store for the session's.
  ReportLoader(Context& context, const Profile& profile, const SessionName& session, const std::string& suite,
               std::optional<SessionCandidates> candidates = std::nullopt);

  SessionCandidates& candidates() { return candidates_; }

  // `find` returns the reports that files, folders and globs name, each once. A named file that does not exist stays in
  // the list, to be reported as broken. `Absence` says whether to warn of an argument that gives no report.
  enum class Absence : std::uint8_t { warned_of, expected };
  std::vector<ReportFile> find(const std::vector<std::string>& arguments, Absence absence = Absence::warned_of);

  // Reads one report. A report that cannot be read does not throw, but comes back with its error and no cases. Returns
  // nothing for a file that came from a folder or a glob and turns out not to be a report.
  std::optional<Report> load(const std::string& path, const ReadOptions& options, const Origin& origin);

 private:
  std::vector<ReportFile> files_at(const std::string& path, bool is_named);
  void identify(ReportedCase& reported);

  const Profile& profile_;
  bool namesakes_are_retries_;
  OutputKeeper output_;
  std::set<std::string> unnamed_;  // The files that `find` has taken from folders and globs.
  SessionCandidates candidates_;
  Spelling spelling_;
  FileFinder files_;
  TitleIndex titles_;
  RecordContext names_;
};

OptionSpec namesakes_option();

}  // namespace smart_tests
