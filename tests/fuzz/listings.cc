#include "base/unicode.h"
#include "fuzz.h"
#include "runners/jvm/classes.h"
#include "runners/profile.h"
#include "system/scratch_folder.h"

// The first byte chooses the profile.
void smart_tests::fuzz(std::string_view input) {
  static const ScratchFolder k_empty;
  if (input.empty()) return;
  require(!classes_in(input, "a/B.java").empty());
  const Profile& profile = all_profiles()[static_cast<unsigned char>(input.front()) % all_profiles().size()];
  const Workspace workspace{.root = k_empty.path()};
  const Arguments arguments;
  Spelling spelling(workspace, std::nullopt, false);
  SubsetContext context{.arguments = arguments, .spelling = spelling, .listing = decode_text(input.substr(1))};
  // A glob would walk this machine's disk.
  if (profile.selects_files && input.find_first_of("*?") != std::string_view::npos) return;
  const auto tests = profile.list(context).candidates;
  auto plan = std::make_shared<Plan>();
  for (const auto& test : tests) plan->tests.push_back({.path = test});
  context.plan = plan;
  for (const Use use : {Use::run, Use::exclude})
    profile.format(Tests(tests).first((tests.size() + 1) / 2), use, context);
}
