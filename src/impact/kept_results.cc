#include "impact/kept_results.h"

#include <algorithm>
#include <set>
#include <unordered_map>

#include "base/sorted.h"
#include "base/text.h"
#include "evidence/source_lines.h"

namespace smart_tests {
namespace {

// A cache that is made by hand is only guessed at, so the guess does not reach far.
constexpr int k_steps_from_a_guess = 2;
constexpr int k_steps_from_a_cache = 12;

bool speaks_of_keeping(std::string_view text) {
  const std::string words = lower(text);
  return std::ranges::any_of(
      std::initializer_list<std::string_view>{"cache", "memoiz", "_memo", "singleton", "lazy", "_instance",
                                              "getinstance", "\tglobal ", "\tnonlocal ", "once.do(", "||=", "?\?="},
      [&](std::string_view sign) { return words.contains(sign); });
}

bool have_a_user_in_common(const Users& one, const Users& other) {
  bool has_one = std::ranges::find_first_of(one.imports, other.imports) != one.imports.end();
  one.tests.for_each_run([&](TraceNumber first, std::uint32_t count) {
    for (TraceNumber test = first; test < first + count && !has_one; ++test) has_one = other.tests.contains(test);
  });
  return has_one;
}

// Imports run before tests.
Users first_of(const Users& users) {
  Users first{.imports = users.imports};
  if (!users.tests.empty()) first.tests.add(users.tests.lengths.front());
  return first;
}

class Sharing {
 public:
  explicit Sharing(std::span<const PlacedFunction> functions) {
    for (const auto& function : functions) {
      by_name_.emplace(name_of(function), &function);
      TestRuns& tests = function.traced->executed_by.tests;
      if (!tests.empty() && !function.is_test_code) by_first_test_.emplace(tests.lengths.front(), &tests);
      // A constructor is called by the name of its class.
      const Block& outer = (*function.outline)[(*function.outline)[function.block].parent];
      if (outer.is(StatementKind::type)) by_class_.emplace(hash_of_name(outer.statement.name), &function);
    }
  }

  // Notes that `tests` depend on what `keeper` has executed and read while it ran for the `first` users.
  void share(const PlacedFunction& keeper, const Users& first, const TestRuns& tests, int steps, Traces& traces) {
    std::set<const PlacedFunction*> seen{&keeper};
    for (std::vector frontier{&keeper}; !frontier.empty(); --steps) {
      for (const PlacedFunction* function : std::exchange(frontier, {})) {
        additions_.emplace_back(&function->traced->executed_by.tests, tests);
        if (steps == 0) continue;
        for (const PlacedFunction* callee : callees_of(*function)) {
          if (!seen.contains(callee) && (keeper.is_test_code || !callee->is_test_code) &&
              have_a_user_in_common(first, callee->traced->executed_by)) {
            seen.insert(callee);
            frontier.push_back(callee);
          }
        }
      }
    }
    for (auto& file : traces.files) {
      if (!file.read_by.empty() && have_a_user_in_common(first, file.read_by))
        additions_.emplace_back(&file.read_by.tests, tests);
    }
  }

  // A result may also be computed through calls that name nothing, as by a metaclass. Those ran for the first time in
  // the same test as the keeper did.
  void share_first_runs(const TestRuns& tests) {
    const auto [from, to] = by_first_test_.equal_range(tests.lengths.front());
    for (auto found = from; found != to; ++found) additions_.emplace_back(found->second, tests);
  }

  // The additions wait until now, so that each rests on what really ran.
  void finish() {
    for (const auto& [runs, tests] : additions_) runs->include(tests);
  }

  static std::uint32_t name_of(const PlacedFunction& function) {
    return hash_of_name((*function.outline)[function.block].statement.name);
  }

 private:
  std::vector<const PlacedFunction*> callees_of(const PlacedFunction& function) const {
    std::vector<const PlacedFunction*> callees;
    for_each_identifier(function.outline->text(function.block), [&](std::string_view name) {
      for (const auto* index : {&by_name_, &by_class_}) {
        const auto [from, to] = index->equal_range(hash_of_name(name));
        for (auto found = from; found != to; ++found) callees.push_back(found->second);
      }
    });
    sort_unique(callees);
    return callees;
  }

  std::unordered_multimap<std::uint32_t, const PlacedFunction*> by_name_;
  std::unordered_multimap<std::uint32_t, const PlacedFunction*> by_class_;
  std::unordered_multimap<TraceNumber, TestRuns*> by_first_test_;
  std::vector<std::pair<TestRuns*, TestRuns>> additions_;
};

// The tests that may have called a function whose wrapper answers from a cache, and so keeps it from running.
TestRuns tests_of_callers(const PlacedFunction& cached, std::span<const PlacedFunction> functions) {
  TestRuns tests = cached.traced->executed_by.tests;
  const auto name = Sharing::name_of(cached);
  for (const auto& function : functions) {
    if (sorted_contains(function.traced->calls, name)) tests.include(function.traced->executed_by.tests);
  }
  return tests;
}

}  // namespace

void share_kept_results(std::span<const PlacedFunction> functions, Traces& traces) {
  Sharing sharing(functions);
  for (const auto& function : functions) {
    const Users& users = function.traced->executed_by;
    // A default constructor is placed on its class, whose text says nothing about what the constructor keeps.
    if (users.empty() || (*function.outline)[function.block].is(StatementKind::type)) continue;
    if (speaks_of_keeping(function.outline->decorators(function.block))) {
      sharing.share(function, users, tests_of_callers(function, functions), k_steps_from_a_cache, traces);
    } else if (users.tests.end > 0 && speaks_of_keeping(function.outline->text(function.block))) {
      sharing.share(function, first_of(users), users.tests, k_steps_from_a_guess, traces);
      sharing.share_first_runs(users.tests);
    }
  }
  sharing.finish();
}

}  // namespace smart_tests
