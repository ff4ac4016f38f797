#include "impact/code_text.h"

#include <algorithm>
#include <array>

#include "base/sorted.h"
#include "base/text.h"
#include "evidence/file_kinds.h"
#include "evidence/source_lines.h"

namespace smart_tests {
namespace {

using namespace std::string_view_literals;

constexpr auto k_nowhere = std::string_view::npos;

// A comment with one of these in it tells a compiler or a runner what to do.
bool is_directive(std::string_view comment) {
  constexpr std::array k_signs{"//go:"sv, "+build"sv,     "#cgo"sv,    "#include"sv,      "-environment"sv, "@jsx"sv,
                               "@ts-"sv,  "<reference"sv, "coding:"sv, "frozen_string"sv, "# doctest:"sv,   "#!"sv};
  return std::ranges::any_of(k_signs, [&](std::string_view sign) { return comment.contains(sign); });
}

class Scanner {
 public:
  Scanner(std::string_view source, Language language) : source_(source), language_(language) {
    if (source_.starts_with("\xEF\xBB\xBF")) source_.remove_prefix(3);
    code_.text.reserve(source.size());
  }

  CodeText scan() && {
    while (at_ < source_.size()) step();
    code_.is_understood &= open_.empty() && language_ != Language::unknown;
    return std::move(code_);
  }

 private:
  struct Bracket {
    bool comma_makes_a_tuple = false;
    int commas = 0;
  };

  [[nodiscard]] bool is(Language language) const { return language_ == language; }
  [[nodiscard]] bool is_javascript() const { return is(Language::javascript) || is(Language::jsx); }
  [[nodiscard]] bool has_hash_comments() const { return is(Language::python) || is(Language::ruby); }
  [[nodiscard]] std::string_view rest() const { return source_.substr(at_); }
  [[nodiscard]] char last() const { return code_.text.empty() ? '\n' : code_.text.back(); }
  [[nodiscard]] std::size_t end_of_line() const { return std::min(source_.find('\n', at_), source_.size()); }

  void step() {
    const char letter = source_[at_];
    if (is_identifier_character(letter)) {
      take(static_cast<std::size_t>(std::ranges::find_if_not(rest(), is_identifier_character) - rest().begin()));
    } else if (letter == '\n') {
      end_line();
    } else if (letter == ' ' || letter == '\t' || letter == '\r') {
      has_space_ = true;
      ++at_;
    } else if (const auto length = length_of_comment(letter); length != 0) {
      is_directive(rest().substr(0, length)) ? take(length) : skip(length);
    } else if (letter == '"' || letter == '\'' || (letter == '`' && !is(Language::python))) {
      take_string(letter);
    } else {
      take_sign(letter);
    }
  }

  // In the text of a page, `//` after a word or a colon is part of a URL.
  [[nodiscard]] std::size_t length_of_comment(char letter) const {
    if (is(Language::unknown)) return 0;
    if (has_hash_comments()) return letter == '#' && (is(Language::python) || has_space_) ? end_of_line() - at_ : 0;
    if (letter != '/' || (!has_space_ && !"({[,;"sv.contains(last()))) return 0;
    if (rest().starts_with("//")) return end_of_line() - at_;
    const auto end = rest().starts_with("/*") ? rest().find("*/", 2) : k_nowhere;
    return end == k_nowhere ? 0 : end + 2;
  }

  void end_line() {
    if (is_javascript() && last() == ';' && !is_line_blank_) drop_last();
    ++at_;
    if (!heredoc_.empty()) take_heredoc();
    ++line_;
    line_start_ = at_;
    is_line_blank_ = has_space_ = true;
  }

  void begin_line() {
    const auto indent = static_cast<std::uint32_t>(source_.find_first_not_of(" \t", line_start_) - line_start_);
    const auto depth = static_cast<std::uint32_t>(open_.size());
    code_.lines.push_back(
        {.number = line_, .indent = indent, .depth = depth, .start = static_cast<std::uint32_t>(code_.text.size())});
    is_line_blank_ = false;
    if (depth > 0 || !has_hash_comments()) return;
    code_.text += '\n';
    if (!is(Language::python)) return;
    while (!indents_.empty() && indents_.back() >= indent) indents_.pop_back();
    code_.text.append(indents_.size(), '\t');
    indents_.push_back(indent);
  }

  void skip(std::size_t length) {
    line_ += static_cast<std::uint32_t>(std::ranges::count(rest().substr(0, length), '\n'));
    at_ += length;
    has_space_ = true;
  }

  void take(std::size_t length) {
    const bool was_blank = is_line_blank_;
    if (was_blank) begin_line();
    const bool is_between_words = is_identifier_character(last()) && is_identifier_character(source_[at_]);
    // Spaces may be text in JSX and in Ruby's lists of words.
    const bool may_be_text = !was_blank && (is(Language::jsx) || is(Language::ruby) || is(Language::unknown));
    if (has_space_ && (is_between_words || may_be_text)) code_.text += ' ';
    for (const char letter : rest().substr(0, length)) {
      if (letter == '\n') ++line_;
      if (letter != '\r') code_.text += letter;
    }
    at_ = std::min(at_ + length, source_.size());
    has_space_ = false;
  }

  void drop_last() {
    code_.text.pop_back();
    code_.lines.back().start = std::min(code_.lines.back().start, static_cast<std::uint32_t>(code_.text.size()));
  }

  void take_sign(char letter) {
    if (letter == '\\' && is(Language::python) && trim(source_.substr(at_, end_of_line() - at_)) == "\\") {
      skip(end_of_line() - at_ + 1);
    } else if (letter == '\\') {
      take(rest().starts_with("\\\n") ? 1 : 2);
    } else if (letter == '/' && (is_javascript() || is(Language::ruby))) {
      take(length_of_regex());
    } else if (letter == ')' || letter == ']' || letter == '}') {
      take_closing_bracket();
    } else {
      take_plain_sign(letter);
    }
  }

  void take_plain_sign(char letter) {
    if (letter == '<' && is(Language::ruby)) note_heredoc();
    if (letter == ',' && !open_.empty()) ++open_.back().commas;
    const bool follows_a_value = is_identifier_character(last()) && !has_space_;
    take(1);
    if (letter == '(' || letter == '[' || letter == '{')
      open_.push_back(
          {.comma_makes_a_tuple = is(Language::python) && letter != '{' && (letter == '[' || !follows_a_value)});
  }

  void take_closing_bracket() {
    code_.is_understood &= !open_.empty();
    if (!open_.empty() && last() == ',' && (!open_.back().comma_makes_a_tuple || open_.back().commas > 1)) drop_last();
    take(1);
    if (!open_.empty()) open_.pop_back();
  }

  // Gives 1 for a slash that divides, or that closes a tag.
  [[nodiscard]] std::size_t length_of_regex() const {
    const auto before = trim(std::string_view(code_.text).substr(code_.text.size() - std::min(code_.text.size(), 8UZ)));
    if (!before.empty() && !"(,=:[!&|?{;~"sv.contains(before.back()) && !before.ends_with("return") &&
        !before.ends_with("=>"))
      return 1;
    bool is_in_class = false;
    for (std::size_t n = at_ + 1, end = end_of_line(); n < end; n += source_[n] == '\\' ? 2 : 1) {
      if (source_[n] == '[' || source_[n] == ']') is_in_class = source_[n] == '[';
      if (source_[n] == '/' && !is_in_class) return n + 1 - at_;
    }
    return 1;
  }

  // The position after the string that starts at `from`, or `k_nowhere`.
  [[nodiscard]] std::size_t end_of_string(std::size_t from, std::string_view quote) const {
    const bool is_raw = quote == "`" && is(Language::go);
    const bool has_lines = quote.size() == 3 || quote == "`" || (is(Language::ruby) && quote == "\"");
    std::string_view code_sign = quote == "`" && !is_raw ? "${" : "";
    if (is(Language::ruby) && quote == "\"") code_sign = "#{";
    int braces = 0;
    for (std::size_t n = from + quote.size(); n < source_.size(); ++n) {
      const char letter = source_[n];
      if (letter == '\\' && !is_raw) {
        ++n;
      } else if (letter == '\n' && !has_lines) {
        break;
      } else if (braces > 0) {
        braces += static_cast<int>(letter == '{') - static_cast<int>(letter == '}');
      } else if (letter == quote.front() && source_.substr(n).starts_with(quote)) {
        return n + quote.size();
      } else if (!code_sign.empty() && source_.substr(n).starts_with(code_sign)) {
        braces = 1;
        ++n;
      }
    }
    return k_nowhere;
  }

  // A quote that is not closed on its line is an apostrophe, as in the text of a page or a lifetime in Rust.
  void take_string(char letter) {
    const bool is_triple = rest().starts_with(std::string(3, letter)) && !is_javascript() && !is(Language::ruby);
    const auto quote = rest().substr(0, is_triple ? 3 : 1);
    const auto end = end_of_string(at_, quote);
    code_.is_understood &= end != k_nowhere || (!is_triple && letter != '`');
    if (end == k_nowhere) {
      take(1);
      return;
    }
    const auto content = source_.substr(at_ + 1, end - at_ - 2);
    const bool has_code = content.contains('{') && (letter == '`' || is(Language::ruby) || is(Language::like_c) ||
                                                    (!has_space_ && is_identifier_character(last())));
    take(1);
    const auto start = static_cast<std::uint32_t>(code_.text.size() - 1);
    take(end - at_);
    if (!has_code) code_.strings.emplace_back(start, code_.text.size());
    if (letter == '\'' && (is(Language::python) || is(Language::javascript)) &&
        content.find_first_of("\"\r") == k_nowhere)
      code_.text.back() = code_.text[code_.text.size() - content.size() - 2] = '"';
  }

  void note_heredoc() {
    if (!rest().starts_with("<<~") && !rest().starts_with("<<-")) return;
    const auto name = rest().substr(std::min(rest().size(), rest().find_first_not_of("<~-'\"")));
    heredoc_ = name.substr(0, std::ranges::find_if_not(name, is_identifier_character) - name.begin());
  }

  // Takes the lines up to the one that closes the heredoc, and stops at the start of the next.
  void take_heredoc() {
    for (bool is_last = false; !is_last && at_ < source_.size(); ++line_) {
      const auto line = source_.substr(at_, end_of_line() - at_);
      is_last = trim(line) == heredoc_;
      code_.text.append("\n").append(line.substr(0, line.find('\r')));
      at_ = std::min(source_.size(), at_ + line.size() + 1);
    }
    heredoc_ = {};
  }

  std::string_view source_;
  Language language_;
  CodeText code_;
  std::size_t at_ = 0;
  std::size_t line_start_ = 0;
  std::uint32_t line_ = 1;
  bool is_line_blank_ = true;
  bool has_space_ = true;  // Something has been left out since the last thing that was kept.
  std::vector<Bracket> open_;
  std::vector<std::uint32_t> indents_;
  std::string_view heredoc_;  // The word that closes a heredoc which begins on the next line.
};

}  // namespace

Language language_of(std::string_view path) {
  const auto is_one_of = [extension = extension_of(path)](std::initializer_list<std::string_view> extensions) {
    return contains(extensions, extension);
  };
  if (is_one_of({"py"})) return Language::python;
  if (is_one_of({"js", "cjs", "mjs", "ts", "cts", "mts"})) return Language::javascript;
  if (is_one_of({"jsx", "tsx"})) return Language::jsx;
  if (is_one_of({"rb"})) return Language::ruby;
  if (is_one_of({"go"})) return Language::go;
  return is_one_of(
             {"c", "cc", "cpp", "cs", "cxx", "dart", "groovy", "h", "hh", "hpp", "java", "kt", "rs", "scala", "swift"})
             ? Language::like_c
             : Language::unknown;
}

CodeText code_text_of(std::string_view source, Language language) {
  return Scanner(source, language).scan();
}

}  // namespace smart_tests
