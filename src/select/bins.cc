#include "select/bins.h"

#include <algorithm>
#include <map>
#include <set>

#include "base/digest.h"
#include "base/error.h"
#include "base/sorted.h"
#include "base/text.h"
#include "domain/file_names.h"
#include "select/balance.h"
#include "select/dependencies.h"

namespace smart_tests {
namespace {

using RanksByName = std::map<std::string_view, Rank>;

RanksByName tests_under(const RanksByName& all, const TestPath& path) {
  RanksByName found;
  const auto take = [&](const std::string& from, const std::string& before) {
    found.insert(all.lower_bound(from), all.lower_bound(before));
  };
  const std::string& text = path.text();
  take(text, text + '\x01');
  take(text + '#', text + '$');
  // A class also stands for its inner classes.
  if (after_last(text, "#").starts_with("class=")) take(text + '.', text + '/');
  return found;
}

}  // namespace

Binner::Binner(const Plan& plan, Bin bin, Division division, std::span<const SameBin> same_bins)
    : plan_(plan), bin_(bin), division_(division), leaders_(plan.all()) {
  bin.check();
  if (same_bins.empty() && plan.dependencies.empty() && division == Division::by_time) return;
  RanksByName by_name;
  for (const Rank rank : same_bins.empty() ? Ranks() : plan.all()) by_name.emplace(plan.tests[rank].path.text(), rank);
  std::vector<bool> grouped(plan.tests.size());
  for (const auto& group : same_bins) {
    RanksByName members;
    for (const auto& path : group) {
      const auto found = tests_under(by_name, path);
      members.insert(found.begin(), found.end());
      if (found.empty()) unmatched_.push_back(path);
    }
    for (const auto& [name, rank] : members) {
      if (grouped[rank]) throw Error("--same-bin: {} is in two files", plan.tests[rank].path.display());
      grouped[rank] = true;
      leaders_[rank] = members.begin()->second;
    }
  }
  // A runner fails if it is given only files without tests, so such files join the group of a real test. They are
  // recognised by name, because the workers' stores may disagree on which files have no tests.
  Ranks support_files;
  std::optional<Rank> host;  // The first test by name that is not a support file.
  for (const Rank rank : plan.all()) {
    const TestPath& path = plan.tests[rank].path;
    if (is_support_file(path.escaped_name_of("file"))) {
      if (!grouped[rank]) support_files.push_back(rank);
    } else if (!host || path < plan.tests[*host].path) {
      host = rank;
    }
  }
  for (const Rank rank : support_files) leaders_[rank] = leaders_[host.value_or(rank)];
  join_dependent_groups();
}

void Binner::join_dependent_groups() {
  const auto leader_of = [&](Rank rank) {
    while (leaders_[rank] != rank) rank = leaders_[rank] = leaders_[leaders_[rank]];
    return rank;
  };
  const auto by_name = [&](Rank rank) -> const TestPath& { return plan_.tests[rank].path; };
  for (const auto& [test, needed] : dependency_ranks(plan_)) {
    const auto [first, second] = std::ranges::minmax({leader_of(test), leader_of(needed)}, {}, by_name);
    leaders_[second] = first;
  }
  for (const Rank rank : plan_.all()) leaders_[rank] = leader_of(rank);
}

bool Binner::named_into_this_bin(Rank rank) const {
  return stable_hash(plan_.tests[leaders_[rank]].path.stable_part()) % bin_.count == bin_.number - 1;
}

Ranks Binner::fill_empty_bins(Ranks chosen) const {
  const auto counts = [&](Rank rank) {
    return plan_.tests[rank].priority < Priority::no_tests &&
           (division_ == Division::by_time || named_into_this_bin(rank));
  };
  const std::size_t needed = division_ == Division::by_time ? bin_.count : 1;
  std::set<Rank> groups;
  for (const Rank rank : chosen) {
    if (groups.size() < needed && counts(rank)) groups.insert(leaders_[rank]);
  }
  for (const Rank rank : plan_.all_but(chosen)) {
    if (groups.size() < needed && counts(rank) && groups.insert(leaders_[rank]).second) chosen.push_back(rank);
  }
  sort_unique(chosen);
  return chosen;
}

std::vector<bool> Binner::leaders_timed_into_this_bin(std::span<const Rank> ranks) const {
  std::vector<Micros> times(plan_.tests.size());
  Ranks leaders;
  for (const Rank rank : ranks) {
    times[leaders_[rank]] += plan_.tests[rank].expected;
    leaders.push_back(leaders_[rank]);
  }
  sort_unique(leaders);
  std::vector<BinItem> items;
  items.reserve(leaders.size());
  for (const Rank leader : leaders) items.push_back({.time = times[leader], .load = plan_.tests[leader].load});
  const auto bins = balance(items, plan_.loads, bin_.count);
  std::vector<bool> here(plan_.tests.size());
  for (std::size_t n = 0; n < leaders.size(); ++n) here[leaders[n]] = bins[n] == bin_.number - 1;
  return here;
}

Ranks Binner::part_of(std::span<const Rank> ranks) const {
  const auto here = division_ == Division::by_time ? leaders_timed_into_this_bin(ranks) : std::vector<bool>();
  Ranks part;
  std::ranges::copy_if(ranks, std::back_inserter(part), [&](Rank rank) {
    return division_ == Division::by_time ? here[leaders_[rank]] : named_into_this_bin(rank);
  });
  return part;
}

Ranks Binner::late_part_of(std::span<const Rank> late, std::span<const Rank> divided) const {
  std::map<Rank, bool> here;  // By leader.
  for (const Rank rank : divided) here[leaders_[rank]] = false;
  for (const Rank rank : part_of(divided)) here[leaders_[rank]] = true;
  Ranks part;
  std::ranges::copy_if(late, std::back_inserter(part), [&](Rank rank) {
    return here.try_emplace(leaders_[rank], named_into_this_bin(rank)).first->second;
  });
  return part;
}

}  // namespace smart_tests
