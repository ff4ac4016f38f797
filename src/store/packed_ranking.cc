#include "store/packed_ranking.h"

#include <unordered_map>
#include <utility>

#include "base/packing.h"
#include "base/string_map.h"

namespace smart_tests {
namespace {

// Neighbours in a ranking are alike, so each of these is a column of its own.
struct Columns {
  std::vector<Catalog::Number> tests;
  std::vector<float> probabilities;
  // Among tests of one probability the quicker come first, so each `time_code` is a step from the last such test's.
  std::vector<std::uint64_t> time_steps;
  std::vector<std::uint32_t> depth_steps;  // From the bits of the depth before, modulo 2^32.
  std::vector<std::uint32_t> reasons;      // Indexes into `texts`.
  std::vector<std::string> texts;
  std::vector<Catalog::Number> sources;

  static void fields(auto& self, auto& visit) {
    visit(self.tests, self.probabilities, self.time_steps, self.depth_steps, self.reasons, self.texts, self.sources);
  }
};

// Its leading digits, times 8, and the number of zeros after them. Times of three digits then lie close together.
std::uint64_t time_code(Micros time) {
  std::uint64_t zeros = 0;
  for (; time >= 1000 && time % 10 == 0 && zeros < 7; ++zeros) time /= 10;
  return (static_cast<std::uint64_t>(time) * 8) + zeros;
}

Micros time_of(std::uint64_t code) {
  std::uint64_t time = code / 8;
  for (std::uint64_t zeros = code % 8; zeros > 0; --zeros) time *= 10;
  return static_cast<Micros>(time);
}

// The sign is in the lowest bit, so that a small step back is a small number too.
std::uint64_t step_between(std::uint64_t from, std::uint64_t to) {
  return to >= from ? 2 * (to - from) : (2 * (from - to)) - 1;
}

std::uint64_t after_step(std::uint64_t from, std::uint64_t step) {
  return step % 2 == 0 ? from + (step / 2) : from - ((step + 1) / 2);
}

// The others are the same for most tests.
void visit_rest(auto& test, auto& visit) {
  visit(test.priority, test.is_new, test.has_results, test.relevance, test.flakiness, test.failed_at, test.idle_builds,
        test.tags);
}

}  // namespace

std::string pack_ranking(std::span<const RankedTest> tests, Catalog& catalog) {
  Columns columns;
  StringMap<std::uint32_t> reasons;
  std::unordered_map<float, std::uint64_t> times;
  std::uint32_t depth = 0;
  for (const auto& test : tests) {
    columns.tests.push_back(catalog.number_of(test.path));
    const auto code = time_code(test.expected);
    columns.time_steps.push_back(step_between(std::exchange(times[test.probability], code), code));
    columns.probabilities.push_back(test.probability);
    const auto bits = std::bit_cast<std::uint32_t>(test.depth);
    columns.depth_steps.push_back(bits - std::exchange(depth, bits));
    const auto [reason, added] = reasons.try_emplace(test.reason, columns.texts.size());
    if (added) columns.texts.push_back(test.reason);
    columns.reasons.push_back(reason->second);
    columns.sources.push_back(catalog.number_of(TestPath::of_file(test.source)));
  }
  catalog.save();
  Packer packer;
  packer(columns);
  for (const auto& test : tests) visit_rest(test, packer);
  return packer.compressed();
}

std::vector<RankedTest> unpack_ranking(std::string_view packed, const Catalog& catalog) {
  Unpacker unpacker(packed);
  Columns columns;
  unpacker(columns);
  std::vector<RankedTest> tests(columns.tests.size());
  std::unordered_map<float, std::uint64_t> times;
  std::uint32_t depth = 0;
  for (std::size_t n = 0; n < tests.size(); ++n) {
    RankedTest& test = tests[n];
    test.path = catalog.path(columns.tests[n]);
    test.probability = columns.probabilities.at(n);
    std::uint64_t& code = times[test.probability];
    code = after_step(code, columns.time_steps.at(n));
    test.expected = time_of(code);
    test.depth = std::bit_cast<float>(depth += columns.depth_steps.at(n));
    test.reason = columns.texts.at(columns.reasons.at(n));
    test.source = catalog.path(columns.sources.at(n)).file();
    visit_rest(test, unpacker);
  }
  return tests;
}

}  // namespace smart_tests
