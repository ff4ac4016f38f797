#include "health/error_text.h"

#include <re2/re2.h>

#include <algorithm>
#include <cctype>
#include <ranges>
#include <span>

#include "base/error.h"
#include "base/text.h"
#include "base/unicode.h"

namespace smart_tests {
namespace {

constexpr std::size_t k_longest_line = 300;
constexpr std::size_t k_most_places = 200;

using Lines = std::span<const std::string_view>;

// Some reports indent the whole text, and squeeze the spaces after the `E`.
bool is_pytest_error(std::string_view line) {
  return line.starts_with("E   ") || (line.starts_with(' ') && trim(line).starts_with("E "));
}

bool begins_traceback(std::string_view line) {
  return trim(line).starts_with("Traceback (most recent call last)");
}

// Of chained exceptions Python prints the one that ended the test last. Gives "" for the text of another language.
std::string_view python_error(Lines lines) {
  for (std::size_t n = lines.size(); n-- > 0;) {
    if (is_pytest_error(lines[n]) && (n == 0 || !trim(lines[n - 1]).starts_with("E"))) {
      // A syntax error begins with the place, and the source there.
      const auto block = lines.subspan(n);
      const auto message = std::ranges::find_if(
          block, [](std::string_view line) { return !is_pytest_error(line) || !line.starts_with("E     "); });
      return trim(message != block.end() && is_pytest_error(*message) ? *message : lines[n]).substr(1);
    }
    if (!begins_traceback(lines[n])) continue;
    const std::size_t indent = lines[n].find_first_not_of(' ');
    for (const auto line : lines.subspan(n + 1)) {
      if (line.find_first_not_of(' ') <= indent) return line;
    }
  }
  return "";
}

// Whether the line only says that something failed, or where.
bool is_heading(const std::string& line, const std::string& case_name) {
  static const RE2 k_heading(
      R"((?i:failed|failure|error|exception|assertion failed)[:.!]?|\W*|Failure/Error:.*|Error Trace:.*|)"
      R"((===|---) [A-Z]+\b.*|● .*|Scenario: .*|FAIL .*|# \S+|unknown file|\d{3}( .*)?|\S+:(\d+|\*)(:\d+)?:?( Failure| in .*| ›.*)?|\[\S+\] ›.*|at .*:\d+.*|)"
      R"(thread '.*' (\(\d+\) )?panicked at \S+:)");
  const bool names_the_case = case_name.size() > 3 && line.contains(case_name) && !line.contains(": ");
  return names_the_case || RE2::FullMatch(line, k_heading);
}

// Leaves out what some tools print before the error: GoogleTest its progress, Cucumber the step, doctest the source,
// and a Go test its log.
Lines from_the_error_on(Lines lines) {
  static const RE2 k_start(R"(\S+:\d+: Failure|Message:|Expected:|Expected nothing)");
  static const RE2 k_go_line(R"(\s+\S+_test\.go:\d+: .*)");
  const auto matching = [](const RE2& regex) {
    return
        [&regex](std::string_view line) { return RE2::FullMatch(re2::StringPiece(line.data(), line.size()), regex); };
  };
  if (const auto last = std::ranges::find_if(lines.rbegin(), lines.rend(), matching(k_go_line)); last != lines.rend())
    return {std::prev(last.base()), lines.end()};
  const auto start = std::ranges::find_if(lines, matching(k_start));
  if (start == lines.end() || (start->starts_with("Expected") && std::isdigit(static_cast<unsigned char>(
                                                                     (std::string(lines.front()) + " ").front())) == 0))
    return lines;
  return {start + (*start == "Message:" ? 1 : 0), lines.end()};
}

// A line that ends in a colon only announces the error, so the next few belong to it.
std::string with_continuation(std::string text, Lines following) {
  constexpr std::size_t k_most = 3;
  if (!text.ends_with(':')) return text;
  const auto has_text = [](std::string_view line) { return !trim(line).empty(); };
  for (const auto line : following | std::views::filter(has_text) | std::views::take(k_most)) {
    static const RE2 k_end(R"(\s*(at |\[ |\S+:\d+).*)");
    if (RE2::FullMatch(std::string(line), k_end)) break;
    text += fmt::format(" {}", trim(line));
  }
  return text;
}

}  // namespace

std::string error_line(std::string_view errors, const TestPath& test) {
  static const RE2 k_colour(R"(\x1b\[[0-9;]*m)", RE2::Latin1);
  static const RE2 k_place(R"(^\S+\.\w+:\d+(:\d+)?: )");
  static const RE2 k_space(R"(\s+)");
  std::string plain(errors);
  RE2::GlobalReplace(&plain, k_colour, "");
  // Python draws a margin beside a group of exceptions.
  static const RE2 k_margin(R"((?m)^ +[|+] )");
  if (plain.contains("Exception Group Traceback")) RE2::GlobalReplace(&plain, k_margin, "");
  const auto lines = lines_of(plain);
  const auto tidy = [](std::string_view line) {
    std::string text = valid_utf8(trim(line).substr(0, k_longest_line));
    RE2::GlobalReplace(&text, k_space, " ");
    return text;
  };
  if (const auto python = python_error(lines); !python.empty()) return tidy(python);
  const std::string case_name = test.name_of("testcase");
  std::string first;
  for (Lines rest = from_the_error_on(lines); !rest.empty(); rest = rest.subspan(1)) {
    std::string text = tidy(rest.front());
    if (first.empty()) first = text;
    if (is_heading(text, case_name)) continue;
    RE2::Replace(&text, k_place, "");
    return tidy(with_continuation(std::move(text), rest.subspan(1)));
  }
  return first.empty() ? "(no message)" : first;
}

std::string masked(std::string line) {
  static const RE2 k_temporary(R"((?:/tmp|/var/folders)/[^\s'":]+)");
  static const RE2 k_id(R"(0x[0-9a-fA-F]+|\b[0-9a-f]{8}(?:-?[0-9a-f]{4,})*\b|@[0-9a-f]{5,8}\b|\d+(?:[.,:-]\d+)*)");
  RE2::GlobalReplace(&line, k_temporary, "…");
  RE2::GlobalReplace(&line, k_id, "#");
  return line;
}

std::vector<SourceLine> lines_named_in(std::string_view errors) {
  static const RE2 k_place(R"re((?:file://)?([\w@./\\-]+\.[A-Za-z]+)(?::|", line |:line | line )(\d{1,7})\b)re");
  const std::string text = valid_utf8(errors);
  re2::StringPiece rest(text);
  std::vector<SourceLine> places;
  for (SourceLine place;
       places.size() < k_most_places && RE2::FindAndConsume(&rest, k_place, &place.file, &place.line);)
    places.push_back(place);
  // Python prints the innermost call last.
  if (!python_error(lines_of(text)).empty()) std::ranges::reverse(places);
  return places;
}

}  // namespace smart_tests
