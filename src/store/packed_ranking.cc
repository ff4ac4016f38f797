#include "store/packed_ranking.h"

#include <unordered_map>
#include <utility>

#include "base/sections.h"
#include "base/string_map.h"

namespace smart_tests {
namespace {

// Encodes a time as its leading digits times 8, plus the number of zeros after them. Times with three significant
// digits then have small codes that lie close together.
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

// The fields that are stored as they are, each in a section of its own.
void for_each_plain_column(const auto& visit) {
  visit("priorities", &RankedTest::priority);
  visit("are_new", &RankedTest::is_new);
  visit("have_results", &RankedTest::has_results);
  visit("are_unaffected", &RankedTest::is_unaffected);
  visit("probabilities", &RankedTest::probability);
  visit("relevances", &RankedTest::relevance);
  visit("clues", &RankedTest::clue);
  visit("flakiness", &RankedTest::flakiness);
  visit("idle_builds", &RankedTest::idle_builds);
  visit("failed_at", &RankedTest::failed_at);
  visit("tags", &RankedTest::tags);
  visit("loads", &RankedTest::load);
}

}  // namespace

std::string pack_ranking(std::span<const RankedTest> tests, Catalog& catalog) {
  SectionWriter writer;
  for_each_plain_column([&](const char* name, auto field) { writer.put_list(name, tests, field); });
  writer.put_list("tests", tests, [&](const RankedTest& test) { return catalog.number_of(test.path); });
  writer.put_list("sources", tests, [&](const RankedTest& test) { return catalog.number_of(test.source); });
  catalog.save();

  // Tests with equal probability are ranked quickest first, so each time is stored as the difference from the previous
  // test with that probability.
  std::unordered_map<float, std::uint64_t> times;
  writer.put_list("time_steps", tests, [&](const RankedTest& test) {
    const auto code = time_code(test.expected);
    return step_between(std::exchange(times[test.probability], code), code);
  });
  std::uint32_t score = 0;
  writer.put_list("score_steps", tests, [&](const RankedTest& test) {
    const auto bits = std::bit_cast<std::uint32_t>(test.score);
    return bits - std::exchange(score, bits);
  });
  std::vector<std::string> texts{""};
  StringMap<std::size_t> numbers;
  writer.put_list("reasons", tests, [&](const RankedTest& test) -> std::size_t {
    if (test.reason.empty()) return 0;
    const auto [entry, is_new] = numbers.try_emplace(test.reason.value(), texts.size());
    if (is_new) texts.push_back(entry->first);
    return entry->second;
  });
  writer.put("reason_texts", texts);
  return writer.blob();
}

std::vector<Catalog::Number> numbers_in_ranking(std::string_view packed) {
  return SectionReader(packed).get<std::vector<Catalog::Number>>("tests");
}

std::vector<RankedTest> unpack_ranking(std::string_view packed, const Catalog& catalog) {
  SectionReader reader(packed);
  std::vector<RankedTest> tests(reader.get<std::vector<Catalog::Number>>("tests").size());
  for_each_plain_column([&](const char* name, auto field) {
    using Value = std::remove_cvref_t<decltype(tests.front().*field)>;
    reader.get_list<Value>(name, tests, [&](RankedTest& test, Value value) { test.*field = std::move(value); });
  });
  reader.get_list<Catalog::Number>("tests", tests,
                                   [&](RankedTest& test, auto number) { test.path = catalog.path(number); });
  reader.get_list<Catalog::Number>("sources", tests,
                                   [&](RankedTest& test, auto number) { test.source = catalog.path(number); });
  std::unordered_map<float, std::uint64_t> times;
  reader.get_list<std::uint64_t>("time_steps", tests, [&](RankedTest& test, auto step) {
    std::uint64_t& code = times[test.probability];
    test.expected = time_of(code = after_step(code, step));
  });
  std::uint32_t score = 0;
  reader.get_list<std::uint32_t>(
      "score_steps", tests, [&](RankedTest& test, auto step) { test.score = std::bit_cast<float>(score += step); });
  const auto texts = reader.get<std::vector<std::string>>("reason_texts");
  reader.get_list<std::size_t>("reasons", tests, [&](RankedTest& test, auto number) {
    if (!texts.at(number).empty()) test.reason = texts[number];
  });
  return tests;
}

}  // namespace smart_tests
