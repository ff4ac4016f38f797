#include "domain/traces.h"

#include <algorithm>
#include <numeric>

#include "base/sections.h"
#include "base/sorted.h"

namespace smart_tests {
namespace {

void add_users(Users& users, const Users& more, TraceNumber offset) {
  more.tests.for_each_run([&](TraceNumber first, std::uint32_t count) { users.tests.add(offset + first, count); });
  append(users.imports, more.imports);
  sort_unique(users.imports);
}

// Puts a blank item into the sorted `items` for each key of `others` that they lack.
template <typename Item, typename Key>
void make_room(std::vector<Item>& items, const std::vector<Item>& others, Key Item::* key) {
  const auto known = std::ssize(items);
  for (const auto& other : others) {
    if (!std::ranges::binary_search(items.begin(), items.begin() + known, other.*key, {}, key))
      items.emplace_back().*key = other.*key;
  }
  std::ranges::inplace_merge(items, items.begin() + known, {}, key);
}

void add_file(TracedFile& file, const TracedFile& more, TraceNumber offset) {
  file.blob = more.blob;
  if (more.is_code) file.variables = more.variables;
  file.is_code |= more.is_code;
  add_users(file.read_by, more.read_by, offset);
  add_users(file.loaded_by, more.loaded_by, offset);
  make_room(file.functions, more.functions, &TracedFunction::key);
  for (const auto& other : more.functions) {
    TracedFunction& function = *std::ranges::lower_bound(file.functions, other.key, {}, &TracedFunction::key);
    function.digest = other.digest;
    function.holds_body |= other.holds_body;
    append(function.calls, other.calls);
    sort_unique(function.calls);
    add_users(function.executed_by, other.executed_by, offset);
  }
}

bool is_sound(const Users& users, std::size_t tests) {
  const TestRuns& runs = users.tests;
  return runs.lengths.size() % 2 == 0 && runs.end <= tests &&
         std::accumulate(runs.lengths.begin(), runs.lengths.end(), std::uint64_t{0}) == runs.end;
}

}  // namespace

void TestRuns::add(TraceNumber first, std::uint32_t count) {
  if (first + count <= end) return;
  if (first <= end && !empty()) {
    lengths.back() += first + count - end;
  } else {
    lengths.insert(lengths.end(), {first - end, count});
  }
  end = first + count;
}

bool TestRuns::contains(TraceNumber test) const {
  TraceNumber at = 0;
  for (std::size_t n = 0; n < lengths.size(); ++n) {
    at += lengths[n];
    if (test < at) return n % 2 == 1;
  }
  return false;
}

void TestRuns::include(const TestRuns& other) {
  std::vector<std::pair<TraceNumber, std::uint32_t>> runs;
  const auto collect = [&](TraceNumber first, std::uint32_t count) { runs.emplace_back(first, count); };
  for_each_run(collect);
  other.for_each_run(collect);
  std::ranges::sort(runs);
  *this = {};
  for (const auto& [first, count] : runs) add(first, count);
}

const TracedFunction* TracedFile::function(std::uint32_t key) const {
  const auto found = std::ranges::lower_bound(functions, key, {}, &TracedFunction::key);
  return found != functions.end() && found->key == key ? &*found : nullptr;
}

const TracedFile* Traces::file(std::string_view path) const {
  const auto found = std::ranges::lower_bound(files, path, {}, &TracedFile::path);
  return found != files.end() && found->path == path ? &*found : nullptr;
}

void Traces::merge(Traces other) {
  const auto offset = static_cast<TraceNumber>(tests.size());
  is_isolated = other.is_isolated && (is_isolated || tests.empty());
  ignores_types = other.ignores_types && (ignores_types || tests.empty());
  runs_built_code |= other.runs_built_code;
  std::ranges::move(other.tests, std::back_inserter(tests));
  make_room(files, other.files, &TracedFile::path);
  for (const auto& more : other.files)
    add_file(*std::ranges::lower_bound(files, more.path, {}, &TracedFile::path), more, offset);
}

std::string pack_traces(const Traces& traces) {
  return pack_section("traces", traces);
}

Traces unpack_traces(std::string_view bytes) {
  auto traces = SectionReader(bytes).get<Traces>("traces");
  const std::size_t tests = traces.tests.size();
  const auto is_sound_function = [&](const TracedFunction& each) { return is_sound(each.executed_by, tests); };
  const auto is_sound_file = [&](const TracedFile& file) {
    return is_sound(file.read_by, tests) && is_sound(file.loaded_by, tests) &&
           std::ranges::all_of(file.functions, is_sound_function) &&
           std::ranges::is_sorted(file.functions, {}, &TracedFunction::key);
  };
  if (!std::ranges::all_of(traces.files, is_sound_file) || !std::ranges::is_sorted(traces.files, {}, &TracedFile::path))
    throw_damaged_value();
  return traces;
}

}  // namespace smart_tests
