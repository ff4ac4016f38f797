#include "execute/report_loader.h"

#include <algorithm>
#include <filesystem>
#include <set>
#include <utility>

#include "base/error.h"
#include "base/sorted.h"
#include "base/text.h"
#include "domain/file_names.h"
#include "evidence/file_kinds.h"
#include "reports/related_cases.h"
#include "runners/identity.h"
#include "system/console.h"
#include "system/files.h"

namespace smart_tests {
namespace {

std::vector<std::string> files_of(Tests tests) {
  std::vector<std::string> files;
  for (const auto& test : tests) {
    if (auto file = test.file(); !file.empty()) files.push_back(std::move(file));
  }
  return files;
}

std::vector<std::string> test_files(const Workspace& workspace, SessionCandidates& candidates) {
  auto files = candidates.are_own() ? files_of(candidates.all()) : std::vector<std::string>();
  if (!files.empty()) return files;
  files = workspace.files();
  std::erase_if(files, [](const std::string& file) { return !is_test_by_name(file); });
  return files;
}

// If the store cannot give the candidates, there are none. They only help to find files, so the results are still worth
// keeping without them.
SessionCandidates candidates_for(Context& context, const SessionName& session) {
  const auto ask = [&context, session](bool only_handed) {
    try {
      return session.id == 0 ? CandidateList() : context.service().recording.candidates_of(session, only_handed);
    } catch (const StoreError&) {
      return CandidateList();
    }
  };
  CandidateList first = ask(true);
  return {std::move(first.handed), first.own, [ask] { return ask(false).paths; }};
}

std::optional<std::string> base_of(const Arguments& arguments) {
  auto base = arguments.value("--base");
  if (base && !is_directory(*base)) throw Error("--base: {} is not a folder", *base);
  return base;
}

// Returns the possible reports at any depth below a folder. If a report is there both as XML and as JSON, under one
// name, only one of the two is taken.
std::vector<std::string> reports_in(const std::string& folder, bool prefers_json) {
  const auto all = files_below(normal_path(folder));
  std::vector<std::string> files;
  std::ranges::copy_if(all, std::back_inserter(files), [&](const std::string& file) {
    const std::string ending = lower(after_last(file, "."));
    const bool is_twin = ending == (prefers_json ? "xml" : "json") &&
                         sorted_contains(all, file.substr(0, file.rfind('.')) + (prefers_json ? ".json" : ".xml"));
    return contains(std::array{"xml", "trx", "json", "jsonl"}, ending) && !is_twin;
  });
  return files;
}

// Whether a file only repeats the results of the reports beside it, as the summaries of some tools do.
bool is_summary(const std::string& file, const std::vector<ReportFile>& all) {
  const auto name = base_name(file);
  if (name == "failsafe-summary.xml" || name == "testng-results.xml" || name == "testng-failed.xml")
    return all.size() > 1;
  return name == "TESTS-TestSuites.xml" &&
         std::ranges::any_of(all, [](const ReportFile& other) { return base_name(other.path).starts_with("TEST-"); });
}

// Once a report proves long, this reserves room for as many cases as its file could hold. A vector that doubles holds
// its cases twice at the peak, while reserved memory costs nothing until it is touched.
void make_room(Report& report) {
  constexpr std::size_t k_long = 4096;
  constexpr std::uintmax_t k_most = 2'000'000;
  constexpr std::uintmax_t k_bytes_of_a_short_case = 50;
  if (report.cases.size() == k_long && std::filesystem::is_regular_file(report.name))
    report.cases.reserve(std::min(k_most, std::filesystem::file_size(report.name) / k_bytes_of_a_short_case));
}

// Collects the cases for which a report names no file. When their suite ends, it looks for their file by their titles.
class FilelessSuite {
 public:
  FilelessSuite(Report& report, RecordContext& names) : report_(report), context_(names) {}

  // Call this just before the case is appended to the report.
  void add(const ReportedCase& reported) {
    if (reported.suite_number != number_) finish();
    number_ = reported.suite_number;
    suite_ = reported.suite;
    indexes_.push_back(report_.cases.size());
    names_.push_back(reported.name);
  }

  void finish() {
    if (names_.empty()) return;
    auto files = context_.titles.files_of_suite(suite_, names_);
    if (files.size() > 1)
      std::erase_if(files,
                    [&](const std::string& file) { return !context_.candidates.is_handed(TestPath::of_file(file)); });
    names_.clear();
    for (const std::size_t index : std::exchange(indexes_, {})) {
      TestPath& path = report_.cases[index].path;
      if (files.size() == 1)
        path = TestPath::from_canonical(TestPath::of_file(files.front()).text() + "#" + path.text());
    }
  }

 private:
  Report& report_;
  RecordContext& context_;
  std::size_t number_ = 0;
  std::string suite_;
  std::vector<std::size_t> indexes_;
  std::vector<std::string> names_;
};

// The file, class or package that holds all these cases, or the empty path.
TestPath group_of(std::span<const CaseResult> cases) {
  if (cases.empty()) return {};
  const TestPath& first = cases.front().path;
  std::size_t depth = first.depth() - (first.is_single_case() ? 1 : 0);
  for (const auto& result : cases) {
    while (depth > 0 && result.path.prefix(depth) != first.prefix(depth)) --depth;
  }
  return depth == 0 ? TestPath() : first.ancestor(depth);
}

}  // namespace

ReportLoader::ReportLoader(Context& context, const Profile& profile, const SessionName& session,
                           const std::string& suite, std::optional<SessionCandidates> candidates)
    : profile_(profile),
      namesakes_are_retries_(context.arguments().has(namesakes_option().name) ||
                             context.settings().rules_for(suite).namesakes_are_retries),
      output_(context.settings().kept_output, context.secret_masker()),
      candidates_(candidates ? std::move(*candidates) : candidates_for(context, session)),
      spelling_(context.workspace(), base_of(context.arguments()), false),
      files_(spelling_.folder(),
             {[this] { return files_of(candidates_.handed()); }, [this] { return files_of(candidates_.all()); },
              [this] { return spelling_.workspace().files(); }}),
      titles_(context.workspace(), [this] { return test_files(spelling_.workspace(), candidates_); }),
      names_{.arguments = context.arguments(),
             .spelling = spelling_,
             .files = files_,
             .titles = titles_,
             .candidates = candidates_} {}

std::vector<ReportFile> ReportLoader::files_at(const std::string& path, bool is_named) {
  if (is_directory(path) && profile_.find_reports) return profile_.find_reports(path, names_);
  std::vector<ReportFile> files;
  for (auto& file : is_directory(path) ? reports_in(path, names_.arguments.has("--json")) : std::vector{path}) {
    if (!is_named || file != path) unnamed_.insert(file);
    files.push_back({.path = std::move(file)});
  }
  return files;
}

std::vector<ReportFile> ReportLoader::find(const std::vector<std::string>& arguments, Absence absence) {
  std::vector<ReportFile> all;
  for (const auto& argument : arguments) {
    const std::size_t before = all.size();
    const bool literal = std::filesystem::exists(argument) || argument.find_first_of("*?[") == std::string::npos;
    for (const auto& path : literal ? std::vector{argument} : paths_matching(replace_all(argument, "\\", "/")))
      append(all, files_at(path, path == argument));
    if (all.size() == before && absence == Absence::warned_of) warn(fmt::format("{}: no report found", argument));
  }
  std::set<std::string> seen;
  std::vector<ReportFile> files;
  std::ranges::copy_if(all, std::back_inserter(files), [&](const ReportFile& file) {
    return !is_summary(file.path, all) &&
           seen.insert(normal_path(std::filesystem::absolute(file.path).string())).second;
  });
  return files;
}

void ReportLoader::identify(ReportedCase& reported) {
  TestPath& path = reported.result.path;
  if (path.empty()) {
    profile_.identify(reported, names_);
  } else if (const std::string file = path.file(); !file.empty()) {
    path = path.moved_to(stored_file(file, names_));
  }
}

std::optional<Report> ReportLoader::load(const std::string& path, const ReadOptions& options, const Origin& origin) {
  Report report{.name = path, .runner = profile_.name, .origin = origin};
  names_.report = path;
  FilelessSuite fileless(report, names_);
  const bool was_within_budget = output_.shortened() == 0;
  std::size_t suite = 0;
  std::size_t suite_start = 0;  // The index of its first case.
  const auto take_case = [&](ReportedCase reported) {
    TestPath& test = reported.result.path;
    const bool is_named = !test.empty();
    identify(reported);
    if (!is_named && profile_.selects_files && profile_.depth == 1 && !test.text().starts_with("file="))
      fileless.add(reported);
    // A case may have no name at all, and its failure still counts.
    if (test.empty()) test.add("testcase", "(unnamed)");
    if (std::exchange(suite, reported.suite_number) != suite) suite_start = report.cases.size();
    report.time = std::max(report.time, reported.result.started_at.value_or(0));
    output_.trim(reported.result);
    make_room(report);
    report.cases.push_back(std::move(reported.result));
  };
  const auto take_timing = [&](ReportedCase reported) {
    report.origin.busy += reported.busy;
    report.origin.cached += reported.cached;
    if (!reported.load) return;
    TestPath& group = reported.result.path;
    if (!group.empty() || !reported.file.empty() || !reported.class_name.empty()) {
      identify(reported);
    } else if (reported.suite_number == suite) {
      fileless.finish();
      group = group_of(std::span(report.cases).subspan(suite_start));
    }
    if (!group.empty()) report.loads.push_back({.group = std::move(group), .time = *reported.load});
  };
  try {
    report.origin.stopped_early = read_report(path, options, take_case, take_timing);
    fileless.finish();
    if (namesakes_are_retries_) mark_namesakes_as_retries(report);
    accept_skips_after_skips(report);
    report.origin.written_at = modified_at(path);
    if (report.time == 0) report.time = report.origin.written_at;
  } catch (const Error& error) {
    if (dynamic_cast<const NotAReport*>(&error) != nullptr && unnamed_.contains(path)) {
      say(fmt::format("Passed over {}, which is no test report", path));
      return std::nullopt;
    }
    report.cases.clear();
    report.loads.clear();
    report.error = error.what();
  }
  if (was_within_budget && output_.shortened() > 0)
    say("The tests' output is very long, so the later cases keep only a part of theirs. Every result is recorded.");
  report.digest = content_digest(report);
  return report;
}

OptionSpec namesakes_option() {
  return {"--namesakes-are-retries", "", "Cases of one name in one report are attempts of one test"};
}

}  // namespace smart_tests
