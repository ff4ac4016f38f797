#include <nlohmann/json.hpp>

#include "base/error.h"
#include "base/text.h"
#include "cli/command.h"
#include "domain/json.h"
#include "execute/checkup.h"
#include "health/rehearsal_words.h"
#include "system/console.h"

namespace smart_tests {
namespace {

int run(Context& context) {
  const auto [findings, models] = check_up(context);
  if (context.arguments().has("--json")) {
    Json list = Json::array();
    for (const auto& finding : findings)
      list.push_back({{"check", finding.check}, {"problem", finding.problem}, {"cure", finding.cure}});
    print(json_text({{"problems", std::move(list)}}, 2) + "\n");
  } else {
    for (const auto& finding : findings)
      print(fmt::format("Problem: {}.\n   Cure: {}.\n\n", printable(finding.problem), finding.cure));
    for (const auto& model : models) {
      print(fmt::format("Suite {} has {}, and {} to calibrate on; 90% confidence needs 9.\n", printable(model.suite),
                        counted(model.builds, "build"), counted(model.breaks, "break")));
      if (model.rehearsals) print(describe_faults(*model.rehearsals) + "\n");
      if (!model.rehearsals && model.breaks < 9) print("`smart-tests calibrate` can rehearse faults in their place.\n");
    }
    if (findings.empty()) print("No problems found.\n");
  }
  return findings.empty() ? 0 : 1;
}

}  // namespace

Command doctor_command() {
  return {.name = "doctor",
          .help = "Find why the model is not learning, and name the cure",
          .options = {{"--json", "", "Print JSON"}},
          .run = run};
}

}  // namespace smart_tests
