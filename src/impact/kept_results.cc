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

// As in `if self.value is None: self.value = load()`.
bool fills_an_attribute_once(std::string_view text) {
  for (auto end = text.find(" is None:"); end != std::string_view::npos; end = text.find(" is None:", end + 1)) {
    const auto target = after_last(text.substr(0, end), " ");
    if (target.contains('.') && text.substr(end).contains("\t" + std::string(target) + "=")) return true;
  }
  return false;
}

// The name under which a function is wrapped in a cache, as by `total = cache(compute_total)`. It is "" if there is
// none.
std::string_view cached_as(const PlacedFunction& function) {
  const Outline& outline = *function.outline;
  const Block& block = outline[function.block];
  if (speaks_of_keeping(outline.decorators(function.block))) return block.statement.name;
  // Such a line follows its function closely.
  BlockId next = block.next;
  for (int count = 0; count < 8 && block.parent == 0 && next < outline.blocks().size();
       ++count, next = outline[next].next) {
    const auto text = outline.text(next);
    if (outline[next].is(StatementKind::variable) && text.contains("(" + std::string(block.statement.name)) &&
        speaks_of_keeping(text))
      return outline[next].statement.name;
  }
  return "";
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
TestRuns tests_of_callers(const PlacedFunction& cached, std::string_view name,
                          std::span<const PlacedFunction> functions) {
  TestRuns tests = cached.traced->executed_by.tests;
  const bool is_own_name = hash_of_name(name) == Sharing::name_of(cached);
  for (const auto& function : functions) {
    if (is_own_name ? sorted_contains(function.traced->calls, hash_of_name(name))
                    : function.outline->text(function.block).contains(name))
      tests.include(function.traced->executed_by.tests);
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
    const auto text = function.outline->text(function.block);
    if (const auto name = cached_as(function); !name.empty()) {
      sharing.share(function, users, tests_of_callers(function, name, functions), k_steps_from_a_cache, traces);
    } else if (users.tests.end > 0 && (speaks_of_keeping(text) || fills_an_attribute_once(text))) {
      sharing.share(function, first_of(users), users.tests, k_steps_from_a_guess, traces);
      // Most attributes are filled once for each object, which is too weak a sign for the wider guess.
      if (speaks_of_keeping(text)) sharing.share_first_runs(users.tests);
    }
  }
  sharing.finish();
}

}  // namespace smart_tests
