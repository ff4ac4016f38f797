#include "runners/go_test/probes.h"

#include <fmt/core.h>
#include <re2/re2.h>

#include <algorithm>
#include <map>
#include <span>

#include "base/sorted.h"

namespace smart_tests {
namespace {

using Tokens = std::vector<std::string_view>;
using Signs = std::initializer_list<std::string_view>;

bool is_letter(char letter) {
  return letter == '_' || static_cast<unsigned char>(letter) > 127 || std::isalnum(letter) != 0;
}

std::size_t length_of_token(std::string_view rest) {
  const auto through = [&](std::string_view end, std::size_t from) {
    return std::min(rest.find(end, from), rest.size() - end.size()) + end.size();
  };
  if (rest.starts_with("//")) return std::min(rest.find('\n'), rest.size());
  if (rest.starts_with("/*")) return through("*/", 2);
  if (rest.starts_with('`')) return through("`", 1);
  std::size_t length = 1;
  if (rest.starts_with('"') || rest.starts_with('\'')) {
    while (length < rest.size() && rest[length] != rest.front()) length += rest[length] == '\\' ? 2 : 1;
    return std::min(length + 1, rest.size());
  }
  while (is_letter(rest.front()) && length < rest.size() && is_letter(rest[length])) ++length;
  return length;
}

// Words, strings, single signs and line ends, without spaces and comments.
Tokens tokens_of(std::string_view rest) {
  Tokens tokens;
  if (rest.starts_with("\xEF\xBB\xBF")) rest.remove_prefix(3);
  while (!rest.empty()) {
    const auto token = rest.substr(0, length_of_token(rest));
    if (!token.starts_with("//") && !token.starts_with("/*") && !contains(Signs{" ", "\t", "\r"}, token))
      tokens.push_back(token);
    rest.remove_prefix(token.size());
  }
  return tokens;
}

class Prober {
 public:
  Prober(std::string_view source, std::size_t first_number, std::string_view tests_of)
      : source_(source), tokens_(tokens_of(source)), first_number_(first_number), tests_of_(tests_of) {}

  ProbedFile probe() && {
    for (std::size_t n = 1; n < tokens_.size(); n = after(n)) {
      if (token(n) == "func" && contains(Signs{"\n", ";"}, token(n - 1))) add_function(n);
    }
    const auto clause = static_cast<std::size_t>(std::ranges::find(tokens_, "package") - tokens_.begin());
    if (!insertions_.empty()) insertions_[clause + 1] = R"(; import smartTestsTracer "testing/iotest")";
    const char* copied = source_.begin();
    for (const auto& [place, text] : insertions_) {
      const char* end = tokens_.at(place).end();
      file_.text.append(std::exchange(copied, end), end).append(text);
    }
    file_.text.append(copied, source_.end());
    return std::move(file_);
  }

 private:
  [[nodiscard]] std::string_view token(std::size_t n) const { return n < tokens_.size() ? tokens_[n] : "\n"; }

  // The place after this token, or after its closing bracket.
  [[nodiscard]] std::size_t after(std::size_t n) const {
    for (int depth = 0; n < tokens_.size();) {
      if (contains(Signs{"(", "[", "{"}, token(n))) ++depth;
      if (contains(Signs{")", "]", "}"}, token(n))) --depth;
      ++n;
      if (depth <= 0) break;
    }
    return n;
  }

  // The brace that opens the body of the `func` at `n`, or 0 if it has none.
  [[nodiscard]] std::size_t body_of(std::size_t n) const {
    for (; !contains(Signs{"\n", ";", ",", ":", "=", ")", "]", "}"}, token(n)); n = after(n)) {
      if (token(n) == "{" && !contains(Signs{"struct", "interface"}, token(n - 1))) return n;
    }
    return 0;
  }

  void add_function(std::size_t start) {
    static const RE2 k_client(
        R"(\b(Dial\w*|NewClient|DefaultClient|http\.(Get|Head|Post|PostForm|Client|NewRequest\w*))\b)", RE2::Latin1);
    static const RE2 k_server(R"(\bhttptest\.New|\bnet\.Listen|\bbufconn\.Listen)", RE2::Latin1);
    const std::size_t body = body_of(start);
    if (body == 0) return;
    const std::size_t end = after(body);
    const std::string hit = fmt::format("smartTestsTracer.SmartTestsHit({});", first_number_ + file_.functions.size());
    insertions_[add_begin(start, body)] += hit;
    // A closure may run long after its function. After any other token, `func() {` begins a list of functions.
    for (std::size_t n = body + 1; n < end; ++n) {
      const bool is_value = contains(Signs{"(", ",", "=", ":", "{", ";", "\n", "return", "go", "defer"}, token(n - 1));
      const bool is_sent = token(n - 1) == "-" && token(n - 3) != "chan";
      if (token(n) == "func" && (is_value || is_sent) && body_of(n) != 0) insertions_[body_of(n)] += hit;
    }
    line_ += static_cast<std::uint32_t>(std::count(counted_, token(start).begin(), '\n'));
    counted_ = token(start).begin();
    const std::string_view text(token(start).begin(), token(end - 1).end());
    file_.functions.push_back({.line = line_,
                               .may_connect = RE2::PartialMatch(text, k_client),
                               .may_listen = RE2::PartialMatch(text, k_server)});
  }

  // Has a test announce itself, and returns the place after which its body begins. One that starts with `t.Parallel()`
  // waits there while other tests run, which are then not taken for its own work.
  std::size_t add_begin(std::size_t start, std::size_t body) {
    static const RE2 k_test(R"((Test|Fuzz)([^a-z]\S*)? \( (?:(\S+) )?\* (?:\S+ \. )?[TF] \) |Example\S* \( \) )",
                            RE2::Latin1);
    std::string header;
    for (std::size_t n = start + 1; n < body; ++n) {
      if (token(n) != "\n" && token(n) != ",") header.append(token(n)).append(" ");
    }
    std::string parameter;
    if (tests_of_.empty() || !RE2::FullMatch(header, k_test, nullptr, nullptr, &parameter)) return body;
    std::size_t first = body + 1;
    while (first < tokens_.size() && token(first) == "\n") ++first;
    const bool waits = token(first) == parameter && token(first + 1) == "." && token(first + 2) == "Parallel" &&
                       token(first + 3) == "(" && token(first + 4) == ")";
    const std::size_t place = waits ? first + 4 : body;
    insertions_[place] =
        fmt::format(R"({}defer smartTestsTracer.SmartTestsBegin("{} {}", {})();)", waits ? ";" : "", tests_of_,
                    token(start + 1), parameter.empty() || parameter == "_" ? "nil" : parameter);
    return place;
  }

  std::string_view source_;
  Tokens tokens_;
  std::size_t first_number_;
  std::string_view tests_of_;
  std::map<std::size_t, std::string> insertions_;  // By the token that they follow.
  ProbedFile file_;
  const char* counted_ = source_.begin();  // The place that `line_` is the line of.
  std::uint32_t line_ = 1;
};

}  // namespace

ProbedFile with_probes(std::string_view source, std::size_t first_number, std::string_view tests_of) {
  return Prober(source, first_number, tests_of).probe();
}

}  // namespace smart_tests
