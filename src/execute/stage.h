#pragma once

// The steps of a rehearsal: check out, build, list, rank and run. They use the code of `run` and `subset`, with a store
// of their own that knows one earlier full run and nothing later.

#include <optional>

#include "checkout/scratch_checkout.h"
#include "execute/prepared_run.h"
#include "execute/report_loader.h"

namespace smart_tests {

// What all rehearsals of one `calibrate` share.
struct Scenery {
  const ScratchCheckout& checkout;
  std::string folder;  // Where the command runs, below the root.
  std::string home;    // A scratch folder for stores, caches and temporary files.
  Arguments arguments;
  Settings settings;
  std::vector<std::string> python_roots;
  // What a full run and the build took the first time, or 0. A step that takes far longer has hung.
  Micros full_run = 0;
  Micros build = 0;
};

struct RankedChange {
  SessionName session;
  Subset subset;
  Change change;
};

// Both lists are sorted. A test that was skipped is in neither.
struct Results {
  std::vector<TestPath> passed;
  std::vector<TestPath> failed;
  bool has_loaded = true;
};

// A stage takes over the folder and the variables of its process; see system/separate_process.h.
class Stage {
 public:
  // `store` names the store. It checks out `commit`.
  Stage(const Scenery& scenery, const std::string& store, const std::string& commit);

  // Runs the user's --setup. Returns false if that fails.
  [[nodiscard]] bool build() const;
  // Returns false if the tests cannot be listed. With `is_for_a_full_run` the listing may start a traced run.
  bool list(bool is_for_a_full_run = false);

  // Ranks the listed tests for the change from `base` to `commit`. Neither needs to be checked out.
  RankedChange rank(const std::string& commit, const std::string& base, bool with_traces = true);

  // Runs all tests of the ranking, and records their results and traces in the stage's store. Gives nothing if the
  // runner stops early.
  std::optional<CaseCounts> run_and_learn(const RankedChange& ranked);
  // Runs some of them, and records nothing.
  Results run(const RankedChange& ranked, Ranks ranks, bool fails_fast = false);

  void check_out(const std::string& commit) const { scenery_.checkout.check_out(commit); }

 private:
  SessionName start_session(const std::string& commit);
  SessionRecord record_of(const SessionName& session);
  void use(const RankedChange& ranked);

  const Scenery& scenery_;
  std::string commit_;
  Context context_;
  Context untraced_context_;
  ScratchFolder scratch_;
  std::unique_ptr<PreparedRun> prepared_;
  Listing listing_;
  std::int64_t attempts_ = 0;
};

}  // namespace smart_tests
