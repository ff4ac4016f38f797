#include "runners/go_test/listing.h"

#include <re2/re2.h>

#include <set>

#include "base/sorted.h"
#include "base/text.h"
#include "runners/go_test/packages.h"
#include "runners/runner_commands.h"

namespace smart_tests {
namespace {

// Links and starts each test binary. This must write none of the command's profiles. It keeps -cover, so that the run
// can reuse what it builds.
Listing ask_test_binaries(Job& job, const GoCommand& command, const std::string& pattern, const Words& packages) {
  Words flags{"-json=false", "-list", pattern};
  if (!command.value("coverprofile").empty()) flags.emplace_back("-cover");
  const GoCommand bare = command.without(
      {"run", "json", "coverprofile", "cpuprofile", "memprofile", "blockprofile", "mutexprofile", "trace"});
  try {
    return job.listed(job.output_of(bare.build(flags, command.names_import_paths() ? packages : command.packages())));
  } catch (const Error& error) {
    if (!command.names_go()) throw UnsupportedCommand("it does not list tests as Go does: {}", error.what());
    require_version("Go", command.version(), "1.10");
    throw;
  }
}

// A TestMain may run no test, as when it has no database, and a subset should not be spent on such tests. So a package
// that has one is asked for its tests, until it has listed some. The notes say which have.
void drop_tests_that_would_not_run(Job& job, const GoCommand& command, std::vector<ListedPackage>& packages) {
  if (std::ranges::all_of(packages, &std::string::empty, &ListedPackage::test_main)) return;
  const auto note_of = [](const ListedPackage& package) {
    return package.test_main + " " + package.import_path + "\n";
  };
  const std::string notes = job.recall();
  Words doubtful;
  for (const auto& package : packages) {
    if (!package.test_main.empty() && !package.tests.empty() && !notes.contains(note_of(package)))
      doubtful.push_back(package.import_path);
  }
  if (doubtful.empty()) return;
  // What a TestMain prints may spoil the line of a test, so the answer tells only whether a package runs any.
  std::set<std::string> running;
  for (const auto& test : ask_test_binaries(job, command, ".", doubtful).candidates)
    running.insert(test.name_of("class"));
  std::string new_notes;
  for (auto& package : packages) {
    if (contains(doubtful, package.import_path) && !running.contains(package.import_path)) package.tests.clear();
    if (!package.test_main.empty() && !package.tests.empty()) new_notes += note_of(package);
  }
  job.remember(new_notes);
}

// A subset builds only its own packages, so the others are compiled here, though they are not vetted.
std::optional<std::vector<ListedPackage>> packages_if_known(const Job& job, const GoCommand& command) {
  try {
    require_this_machine(command.program(), {"go"});
    if (command.names_go()) return go_packages(job, command, job.may_leave_out);
  } catch (const Error&) {
    return std::nullopt;
  }
  return std::nullopt;
}

}  // namespace

Listing list_go_tests(Job& job, const GoCommand& command, const std::string& pattern) {
  const RE2 wanted(pattern, RE2::Quiet);
  auto packages = wanted.ok() ? packages_if_known(job, command) : std::nullopt;
  if (!packages) return ask_test_binaries(job, command, pattern, command.packages());
  if (job.may_leave_out) drop_tests_that_would_not_run(job, command, *packages);
  Listing listing;
  for (const auto& package : *packages) {
    const std::size_t before = listing.candidates.size();
    for (const auto& name : package.tests) {
      if (RE2::PartialMatch(name, wanted))
        listing.candidates.push_back(TestPath().add("class", package.import_path).add("testcase", name));
    }
    if (package.tests.empty() || (!job.may_leave_out && listing.candidates.size() == before))
      job.configuration += package.import_path + "\n";
  }
  return listing;
}

}  // namespace smart_tests
