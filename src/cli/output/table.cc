#include "cli/output/table.h"

#include <algorithm>

#include "base/text.h"

namespace smart_tests {
namespace {

// One very long name must not widen every row.
constexpr std::size_t k_widest_padding = 100;

std::size_t width_of(const std::string& text) {
  return std::ranges::count_if(text, [](char byte) { return (byte & 0xc0) != 0x80; });
}

}  // namespace

std::string markdown_table(TableRows rows) {
  std::vector<std::size_t> widths(rows.front().size());
  for (auto& row : rows) {
    for (std::size_t n = 0; n < widths.size(); ++n) {
      row[n] = replace_all(printable(row[n]), "|", "\\|");
      widths[n] = std::max(widths[n], std::min(k_widest_padding, width_of(row[n])));
    }
  }
  std::string table;
  for (const auto& row : rows) {
    for (std::size_t n = 0; n < widths.size(); ++n) {
      table.append("| ").append(row[n]).append(widths[n] - std::min(widths[n], width_of(row[n])) + 1, ' ');
    }
    table += "|\n";
    if (&row != rows.data()) continue;
    for (const auto width : widths) table.append("|").append(width + 2, '-');
    table += "|\n";
  }
  return table;
}

}  // namespace smart_tests
