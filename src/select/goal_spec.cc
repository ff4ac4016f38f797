#include "base/error.h"
#include "base/sorted.h"
#include "base/text.h"
#include "select/steering.h"

namespace smart_tests {
namespace {

class SpecReader {
 public:
  explicit SpecReader(std::string_view text) : text_(text) {}

  // The text up to the next punctuation.
  std::string_view word() {
    start_ = std::min(text_.size(), text_.find_first_not_of(' ', at_));
    at_ = std::min(text_.size(), text_.find_first_of("(),=", start_));
    return trim(text_.substr(start_, at_ - start_));
  }

  bool take(char letter) {
    const auto next = text_.find_first_not_of(' ', at_);
    if (next == std::string_view::npos || text_[next] != letter) return false;
    at_ = next + 1;
    return true;
  }

  void expect(char letter) {
    start_ = at_;
    if (!take(letter)) throw Error("expected '{}'", letter);
  }

  void expect_end() {
    start_ = at_;
    if (!trim(text_.substr(at_)).empty()) throw Error("expected ',' or the end");
  }

  // Reads a step's one argument up to its value, and gives the argument's name, which must be one of `names`.
  std::string_view argument(const std::vector<std::string>& names) {
    const auto name = word();
    if (!contains(names, name)) throw Error("expected {}", join(names, " or "));
    expect('=');
    return name;
  }

  [[nodiscard]] std::size_t position() const { return start_ + 1; }

 private:
  std::string_view text_;
  std::size_t at_ = 0;
  std::size_t start_ = 0;
};

void read_select(SpecReader& reader, Goal& goal) {
  const auto kind = reader.argument({"timePercentage", "confidence", "time"});
  if (kind == "time") {
    goal = {.kind = Goal::Kind::time, .time = parse_duration(reader.word()), .stated = true};
  } else {
    goal = {.kind = kind == "confidence" ? Goal::Kind::confidence : Goal::Kind::target,
            .share = parse_percent(reader.word()),
            .stated = true};
  }
}

void read_step(SpecReader& reader, Goal& goal, Steering& steering) {
  const std::vector<std::string> steps{"select", "dropFlakyTests", "prioritizeRecentlyFailed",
                                       "prioritizeByTestMapping", "sortByNotRecentlySelected"};
  const auto step = reader.word();
  if (!contains(steps, step)) throw Error("'{}' is not one of {}", step, join(steps, ", "));
  if (step == "select" && goal.stated) throw Error("there can be only one select");
  if (step == "prioritizeByTestMapping" && steering.mappings.empty())
    throw Error("this step needs --prioritized-tests-mapping");
  reader.expect('(');
  if (step == "select") read_select(reader, goal);
  if (step == "dropFlakyTests") {
    reader.argument({"score"});
    steering.drop_flaky_above = parse_score(reader.word());
  }
  if (step == "prioritizeRecentlyFailed") {
    reader.argument({"time"});
    steering.failed_within = parse_duration(reader.word());
  }
  steering.rotate |= step == "sortByNotRecentlySelected";
  reader.expect(')');
}

}  // namespace

void apply_goal_spec(std::string_view spec, Goal& goal, Steering& steering) {
  SpecReader reader(spec);
  goal = {};
  steering.spec = spec;
  try {
    do {
      read_step(reader, goal, steering);
    } while (reader.take(','));
    reader.expect_end();
  } catch (const Error& error) {
    throw Error("at position {}: {}", reader.position(), error.what());
  }
}

}  // namespace smart_tests
