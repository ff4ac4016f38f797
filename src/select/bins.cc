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
#include "select/file_cuts.h"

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

Binner::Binner(const Plan& plan, const Split& split)
    : plan_(plan), bin_(split.bin), division_(split.division), whole_files_(split.whole_files), leaders_(plan.all()) {
  bin_.check();
  if (whole_files_) sort_unique(*whole_files_);
  const auto& same_bins = split.same_bins;
  if (same_bins.empty() && plan.dependencies.empty() && division_ == Division::by_time && split.queue.empty()) return;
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
  join_support_files(grouped);
  join_dependent_groups();
}

// A runner fails if it is given only files without tests, so such files join the group of a real test. They are
// recognised by name, because the workers' stores may disagree on which files have no tests.
void Binner::join_support_files(const std::vector<bool>& grouped) {
  Ranks support_files;
  std::optional<Rank> host;  // The first test by name that is not a support file.
  for (const Rank rank : plan_.all()) {
    const TestPath& path = plan_.tests[rank].path;
    if (is_support_file(path.escaped_name_of("file"))) {
      if (!grouped[rank]) support_files.push_back(rank);
    } else if (!host || path < plan_.tests[*host].path) {
      host = rank;
    }
  }
  for (const Rank rank : support_files) leaders_[rank] = leaders_[host.value_or(rank)];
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

std::optional<std::vector<std::string>> Binner::whole_files(std::span<const Rank> ranks) const {
  if (!whole_files_) return std::nullopt;
  auto files = *whole_files_;
  for (const Rank rank : ranks) {
    if (leaders_[rank] != rank) append(files, {plan_.tests[rank].path.file(), plan_.tests[leaders_[rank]].path.file()});
  }
  sort_unique(files);
  return files;
}

BinContent Binner::part_by_time(std::span<const Rank> ranks) const {
  const auto whole = whole_files(ranks);
  const auto cuts = whole ? cut_slow_files(plan_, ranks, bin_.count, *whole) : std::map<Rank, FileCut>();
  std::vector<Micros> times(plan_.tests.size());
  Ranks leaders;
  for (const Rank rank : ranks) {
    times[leaders_[rank]] += plan_.tests[rank].expected;
    if (!cuts.contains(rank)) leaders.push_back(leaders_[rank]);
  }
  sort_unique(leaders);
  std::vector<BinItem> items;
  items.reserve(leaders.size());
  for (const Rank leader : leaders) items.push_back({.time = times[leader], .load = plan_.tests[leader].load});
  for (const auto& [rank, cut] : cuts) {
    for (const auto& piece : cut.pieces) items.push_back({.time = piece.time});
  }
  const auto bins = balance(items, plan_.loads, bin_.count);
  std::vector<bool> here(plan_.tests.size());
  for (std::size_t n = 0; n < leaders.size(); ++n) here[leaders[n]] = bins[n] == bin_.number - 1;
  BinContent content;
  auto bin = bins.begin() + std::ssize(leaders);
  for (const auto& [rank, cut] : cuts) {
    std::vector<std::uint32_t> numbers;
    for (std::uint32_t number = 0; number < cut.pieces.size(); ++number) {
      if (*bin++ == bin_.number - 1) numbers.push_back(number);
    }
    here[rank] = !numbers.empty();
    if (here[rank]) content.parts.push_back(cut.part(std::move(numbers)));
  }
  std::ranges::copy_if(ranks, std::back_inserter(content.ranks), [&](Rank rank) { return here[leaders_[rank]]; });
  return content;
}

BinContent Binner::part_of(std::span<const Rank> ranks) const {
  if (division_ == Division::by_time) return part_by_time(ranks);
  BinContent content;
  std::ranges::copy_if(ranks, std::back_inserter(content.ranks), [&](Rank rank) { return named_into_this_bin(rank); });
  return content;
}

Ranks Binner::late_part_of(std::span<const Rank> late, std::span<const Rank> divided) const {
  std::map<Rank, bool> here;  // By leader.
  for (const Rank rank : divided) here[leaders_[rank]] = false;
  for (const Rank rank : part_of(divided).ranks) here[leaders_[rank]] = true;
  Ranks part;
  std::ranges::copy_if(late, std::back_inserter(part), [&](Rank rank) {
    return here.try_emplace(leaders_[rank], named_into_this_bin(rank)).first->second;
  });
  return part;
}

}  // namespace smart_tests
