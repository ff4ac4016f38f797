#include "store/packed_ranking.h"

#include <utility>

#include "base/packing.h"
#include "base/string_map.h"

namespace smart_tests {
namespace {

// Neighbours in a ranking are alike, so each of these is a column of its own.
struct Columns {
  std::vector<Catalog::Number> tests;
  std::vector<Micros> expected;
  std::vector<float> probabilities;
  std::vector<std::uint32_t> depth_steps;  // From the bits of the depth before, modulo 2^32.
  std::vector<std::uint32_t> reasons;      // Indexes into `texts`.
  std::vector<std::string> texts;
  std::vector<Catalog::Number> sources;

  static void fields(auto& self, auto& visit) {
    visit(self.tests, self.expected, self.probabilities, self.depth_steps, self.reasons, self.texts, self.sources);
  }
};

// The others are the same for most tests.
void visit_rest(auto& test, auto& visit) {
  visit(test.priority, test.is_new, test.has_results, test.relevance, test.flakiness, test.failed_at, test.idle_builds,
        test.tags);
}

}  // namespace

std::string pack_ranking(std::span<const RankedTest> tests, Catalog& catalog) {
  Columns columns;
  StringMap<std::uint32_t> reasons;
  std::uint32_t depth = 0;
  for (const auto& test : tests) {
    columns.tests.push_back(catalog.number_of(test.path));
    columns.expected.push_back(test.expected);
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
  std::uint32_t depth = 0;
  for (std::size_t n = 0; n < tests.size(); ++n) {
    RankedTest& test = tests[n];
    test.path = catalog.path(columns.tests[n]);
    test.expected = columns.expected.at(n);
    test.probability = columns.probabilities.at(n);
    test.depth = std::bit_cast<float>(depth += columns.depth_steps.at(n));
    test.reason = columns.texts.at(columns.reasons.at(n));
    test.source = catalog.path(columns.sources.at(n)).file();
    visit_rest(test, unpacker);
  }
  return tests;
}

}  // namespace smart_tests
