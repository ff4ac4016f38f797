#include "faults/mutations.h"

#include <algorithm>
#include <array>

#include "base/digest.h"
#include "base/text.h"
#include "impact/code_text.h"

namespace smart_tests {
namespace {

// The spaces keep a swap away from arrows, generics and signs.
constexpr std::array<std::pair<std::string_view, std::string_view>, 18> k_swaps{{{" === ", " !== "},
                                                                                 {" !== ", " === "},
                                                                                 {" == ", " != "},
                                                                                 {" != ", " == "},
                                                                                 {" <= ", " > "},
                                                                                 {" >= ", " < "},
                                                                                 {" < ", " >= "},
                                                                                 {" > ", " <= "},
                                                                                 {" && ", " || "},
                                                                                 {" || ", " && "},
                                                                                 {" and ", " or "},
                                                                                 {" or ", " and "},
                                                                                 {" is not ", " is "},
                                                                                 {"if not ", "if "},
                                                                                 {" + ", " - "},
                                                                                 {" - ", " + "},
                                                                                 {" * ", " + "},
                                                                                 {" += ", " -= "}}};

struct Site {
  std::uint64_t lot = 0;
  std::size_t at = 0;
  std::size_t swap = 0;

  auto operator<=>(const Site&) const = default;
};

// Whether the swap would stand in a string or a comment, going by its own line.
bool follows_a_quote(std::string_view start_of_line) {
  const auto is_open = [&](char quote) { return std::ranges::count(start_of_line, quote) % 2 == 1; };
  return is_open('"') || is_open('\'') || is_open('`') || start_of_line.contains("# ") || start_of_line.contains("//");
}

}  // namespace

std::vector<std::string> mutations_of(std::string_view path, std::string_view text, std::size_t most) {
  const auto lines = lines_of(text);
  std::vector<Site> sites;
  for (const auto& code : code_text_of(text, language_of(path)).lines) {
    const std::string_view line = code.number - 1 < lines.size() ? lines[code.number - 1] : "";
    for (std::size_t swap = 0; swap < k_swaps.size(); ++swap) {
      const auto at = line.find(k_swaps.at(swap).first);
      if (at == std::string_view::npos || follows_a_quote(line.substr(0, at))) continue;
      sites.push_back(
          {.lot = stable_hash(line), .at = static_cast<std::size_t>(line.data() - text.data()) + at, .swap = swap});
      break;
    }
  }
  std::ranges::sort(sites);
  sites.resize(std::min(sites.size(), most));
  std::vector<std::string> versions;
  for (const auto& site : sites) {
    const auto [from, to] = k_swaps.at(site.swap);
    versions.emplace_back(text).replace(site.at, from.size(), to);
  }
  return versions;
}

}  // namespace smart_tests
