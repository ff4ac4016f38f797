#include "select/strategies.h"

#include <algorithm>

#include "base/error.h"
#include "base/sorted.h"
#include "base/text.h"
#include "domain/goal.h"
#include "domain/test_patterns.h"
#include "select/changed_tests.h"
#include "select/test_files.h"

namespace smart_tests {
namespace {

constexpr std::size_t k_most_named = 10;

std::string some_of(std::span<const std::string> names) {
  const std::string more = names.size() > k_most_named ? fmt::format(" and {} more", names.size() - k_most_named) : "";
  return join(names.first(std::min(names.size(), k_most_named)), ", ") + more;
}

class Matcher {
 public:
  Matcher(Plan& plan, const Criteria& criteria, const StrategyInputs& inputs)
      : plan_(plan), criteria_(criteria), inputs_(inputs), reasons_(plan.tests.size()) {
    if (inputs.map != nullptr) files_ = files_of_tests(plan, *inputs.map);
  }

  // Adds a reason to each test that the strategy matches. Gives the strategy's parameters in words, if it has any.
  std::string match(Strategy strategy) {
    switch (strategy) {
      case Strategy::changed:
        return match_changed();
      case Strategy::flaky:
        return match_flaky();
      case Strategy::recent:
        return match_recent();
      case Strategy::tags:
        return match_tags();
      case Strategy::manual:
        return match_named();
      case Strategy::failed_last_run:
        for_each_test([&](Rank rank) {
          return sorted_contains(inputs_.failed_last, plan_.tests[rank].path) ? "failed in the latest run" : "";
        });
        return criteria_.browser;
      case Strategy::all:
        for_each_test([](Rank /*any*/) { return "every test was asked for"; });
        return "";
      case Strategy::predictive:
        return "";
    }
    return "";
  }

  [[nodiscard]] const std::vector<std::string>& reasons() const { return reasons_; }

 private:
  void for_each_test(const auto& reason_for) {
    for (const Rank rank : plan_.all()) {
      const std::string reason = reason_for(rank);
      if (!reason.empty()) reasons_[rank] += (reasons_[rank].empty() ? "" : "; ") + reason;
    }
  }

  std::string match_changed() {
    if (!criteria_.diff_files && !inputs_.change.known) {
      plan_.doubt = "`changed` needs the change, which is " +
                    (inputs_.change.description.empty() ? "unknown" : inputs_.change.description);
      return "unknown";
    }
    const Change named{.paths = criteria_.diff_files.value_or(std::vector<std::string>())};
    const Change& change = criteria_.diff_files ? named : inputs_.change;
    std::string count = counted(change.paths.size(), "file");
    if (inputs_.map == nullptr) {
      plan_.doubt = "`changed` needs a map of the source, and there is none: record a session on the checkout";
    } else if (const std::string trigger = inputs_.map->rules.run_all_trigger(change.paths_that_matter());
               !trigger.empty()) {
      plan_.run_all_trigger = trigger;
    } else {
      const ChangedTests found = plan_.traces.empty() || criteria_.diff_files
                                     ? changed_tests(plan_, files_, *inputs_.map, change.paths, change.harmless)
                                     : traced_tests(plan_);
      for_each_test([&](Rank rank) { return found.reasons[rank]; });
      plan_.unmapped = found.unmapped;
      if (!found.unaccounted.empty())
        plan_.notes.push_back(fmt::format(
            "every test matches, since nothing shows which depend on {}; [paths] in smart-tests.toml can name them",
            some_of(found.unaccounted)));
      if (!plan_.traces.empty() && !criteria_.diff_files) return fmt::format("{}, by {}", count, plan_.traces);
    }
    return count;
  }

  std::string match_flaky() {
    for_each_test([&](Rank rank) -> std::string {
      const auto found = inputs_.flaky.find(plan_.tests[rank].path);
      if (found == inputs_.flaky.end() || found->second.flakes < (criteria_.min_flake_rate * found->second.runs) - 1e-9)
        return "";
      return fmt::format("flaked in {} of {} in 30 days", found->second.flakes, counted(found->second.runs, "run"));
    });
    return format_percent(criteria_.min_flake_rate) + " or more";
  }

  std::string match_recent() {
    const Instant since = inputs_.time - (criteria_.within_days * k_day);
    if (inputs_.map == nullptr) {
      plan_.doubt = "`recent` needs a map of the source, and there is none: record a session on the checkout";
    } else if (inputs_.map->edits_known_since > since) {
      plan_.doubt =
          fmt::format("`recent` knows the edits only since {:.10}: fetch the whole Git history, or ask for fewer days",
                      format_timestamp(inputs_.map->edits_known_since));
    } else {
      for_each_test([&](Rank rank) -> std::string {
        Instant edited = 0;
        for (const MappedFile* file : files_[rank]) edited = std::max(edited, file->edited_at);
        if (files_[rank].empty()) return "its source was not found, so it may be new";
        return edited >= since ? fmt::format("its file was edited on {:.10}", format_timestamp(edited)) : "";
      });
    }
    return counted(criteria_.within_days, "day");
  }

  std::string match_tags() {
    for_each_test([&](Rank rank) {
      const auto found = std::ranges::find_first_of(criteria_.tags, plan_.tests[rank].tags->any);
      return found != criteria_.tags.end() ? "tagged " + *found : "";
    });
    return join(criteria_.tags, ", ");
  }

  std::string match_named() {
    const TestPatterns patterns(criteria_.tests);
    std::vector<bool> found(criteria_.tests.size());
    for_each_test([&](Rank rank) {
      const auto naming = patterns.touching(plan_.tests[rank].path);
      for (const auto number : naming) found[number] = true;
      return naming.empty() ? "" : "asked for by name";
    });
    std::vector<std::string> strays;
    for (std::size_t n = 0; n < found.size(); ++n) {
      if (!found[n]) strays.push_back(criteria_.tests[n]);
    }
    if (!strays.empty()) plan_.notes.push_back("no test goes by " + some_of(strays));
    return counted(criteria_.tests.size(), "name");
  }

  Plan& plan_;
  const Criteria& criteria_;
  const StrategyInputs& inputs_;
  std::vector<std::vector<const MappedFile*>> files_;
  std::vector<std::string> reasons_;
};

}  // namespace

void apply_strategies(Plan& plan, const Criteria& criteria, const StrategyInputs& inputs) {
  if (criteria.strategies.empty()) return;
  const bool predictive = criteria.has(Strategy::predictive);
  if (!predictive) plan.run_all_trigger.clear();
  Matcher matcher(plan, criteria, inputs);
  std::vector<std::string> names;
  for (const Strategy strategy : criteria.strategies) {
    const std::string parameters = matcher.match(strategy);
    names.push_back(std::string(strategy_name(strategy)) + (parameters.empty() ? "" : " (" + parameters + ")"));
  }
  plan.strategy = join(names, " + ");
  plan.only_matches = !predictive;
  for (const Rank rank : plan.all()) {
    RankedTest& test = plan.tests[rank];
    std::string reason = matcher.reasons()[rank];
    if (reason.empty() && sorted_contains(criteria.promised, test.path)) reason = "the server selected it";
    // A runner fails when it is given only files without tests.
    if (test.priority == Priority::no_tests) continue;
    plan.matched |= !reason.empty();
    if (test.priority == Priority::required) continue;
    if (!reason.empty()) {
      if (!test.reason->starts_with(reason)) test.reason = std::move(reason);
      if (predictive) test.priority = Priority::urgent;
    } else if (!predictive) {
      test.priority = Priority::dropped;
      test.reason = "no strategy matches it";
    }
  }
}

void add_declared_tags(Plan& plan, const SourceMap& map) {
  for (auto& test : plan.tests) {
    const MappedFile* file = test.path.depth() == 1 ? map.find(test.path.file()) : nullptr;
    if (file == nullptr || file->tags.empty()) continue;
    append(test.tags.edit().any, file->tags);
    sort_unique(test.tags.edit().any);
    if (!sorted_contains(file->tags, map.rules.critical_tag)) continue;
    test.priority = Priority::required;
    test.reason = "tagged " + map.rules.critical_tag;
  }
}

}  // namespace smart_tests
