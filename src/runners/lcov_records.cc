#include "runners/lcov_records.h"

#include <algorithm>
#include <map>
#include <utility>

#include "base/error.h"
#include "base/sorted.h"
#include "base/text.h"

namespace smart_tests {
namespace {

// Removes the text up to the first comma, and returns it.
std::string_view take_field(std::string_view& fields) {
  const auto first = before_first(fields, ",");
  fields.remove_prefix(std::min(fields.size(), first.size() + 1));
  return trim(first);
}

std::uint32_t line_number(std::string_view text) {
  const auto number = parse_integer(text);
  if (!number || !std::in_range<std::uint32_t>(*number)) throw Error("\"{:.40}\" is no line number", text);
  return static_cast<std::uint32_t>(*number);
}

// Threads that race for a counter can make it negative, and some tools write a large one with an exponent.
bool is_executed(std::string_view count) {
  const auto number = parse_number(count);
  if (!number) throw Error("\"{:.40}\" is no count of executions", count);
  return *number != 0;
}

// The compiler makes these for the globals of a file, and places them on a line that may belong to another function.
bool initializes_globals(std::string_view name) {
  return name.starts_with("_GLOBAL__") || name.contains("__static_initialization_and_destruction") ||
         name.starts_with("__cxx_global_");
}

class Parser {
 public:
  explicit Parser(const std::function<void(const LcovRecord&)>& take) : take_(take) {}

  void add_line(std::string_view line) {
    if (line.empty() || line.starts_with('#')) return;
    if (line == "end_of_record") {
      end_record();
      return;
    }
    const auto tag = before_first(line, ":");
    const auto is_capital = [](char letter) { return letter >= 'A' && letter <= 'Z'; };
    if (tag.empty() || tag == line || !std::ranges::all_of(tag, is_capital))
      throw Error("\"{:.40}\" is no line of LCOV", line);
    const auto fields = trim(line.substr(tag.size() + 1));
    if (tag == "TN") {
      record_.test = fields.ends_with(",diff") ? before_first(fields, ",diff") : fields;
    } else if (tag == "SF" || tag == "KF") {
      require_end();
      if (fields.empty()) throw Error("{} names no file", tag);
      record_.source = fields;
    } else if (contains(std::initializer_list<std::string_view>{"DA", "FN", "FNDA", "FNL", "FNA"}, tag)) {
      if (record_.source.empty()) throw Error("{} has no SF line before it", tag);
      add_data(tag, fields);
    }
  }

  void require_end() const {
    if (!record_.source.empty()) throw Error("the record of {:.200} has no end_of_record", record_.source);
  }

 private:
  void add_data(std::string_view tag, std::string_view fields) {
    const auto first = take_field(fields);
    if (tag == "DA") {
      const auto line = line_number(first);
      (is_executed(take_field(fields)) ? record_.executed : record_.not_executed).push_back(line);
    } else if (tag == "FNL") {
      starts_.emplace(first, line_number(take_field(fields)));
    } else if (tag == "FNA") {
      if (is_executed(take_field(fields)) && !initializes_globals(fields)) called_.push_back(first);
    } else if (tag == "FNDA") {
      if (is_executed(first) && !initializes_globals(fields)) called_.push_back(trim(fields));
    } else {
      // The last line is optional, and a demangled name has commas too.
      if (fields.contains(',') && parse_integer(trim(before_first(fields, ",")))) take_field(fields);
      if (fields.empty()) throw Error("FN names no function");
      starts_.emplace(trim(fields), line_number(first));
    }
  }

  void end_record() {
    if (record_.source.empty()) throw Error("end_of_record has no SF line before it");
    sort_unique(called_);
    for (const auto function : called_) {
      if (!starts_.contains(function))
        throw Error("the function \"{:.80}\" has a count, but no FN or FNL line in this record", function);
    }
    for (const auto& [function, line] : starts_)
      (sorted_contains(called_, function) ? record_.executed : record_.not_executed).push_back(line);
    take_(record_);
    record_ = {.test = record_.test};
    starts_.clear();
    called_.clear();
  }

  const std::function<void(const LcovRecord&)>& take_;
  LcovRecord record_;
  // These two know a function by its name, or by its index in FNL.
  std::multimap<std::string_view, std::uint32_t> starts_;
  std::vector<std::string_view> called_;
};

}  // namespace

void read_lcov(std::string_view text, const std::function<void(const LcovRecord&)>& take) {
  Parser parser(take);
  std::size_t number = 0;
  try {
    for (const auto line : lines_of(text)) {
      ++number;
      parser.add_line(trim(line));
    }
    parser.require_end();
  } catch (const Error& error) {
    throw Error("line {}: {}", number, error.what());
  }
}

}  // namespace smart_tests
