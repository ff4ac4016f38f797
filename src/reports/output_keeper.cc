#include "reports/output_keeper.h"

#include <fmt/core.h>

#include <algorithm>

#include "base/unicode.h"

namespace smart_tests {
namespace {

constexpr std::size_t k_mebibyte = std::size_t{1} << 20;
// Enough for the message at the start of a failure, and for the last line of its stack trace.
constexpr std::size_t k_shortest_failure = 256;

// How many bytes the next text may keep, once `spent` bytes have been kept.
std::size_t allowance_after(std::size_t spent) {
  if (spent < 8 * k_mebibyte) return SIZE_MAX;
  return spent < 16 * k_mebibyte ? 4096 : 0;
}

}  // namespace

void OutputKeeper::trim(CaseResult& result) {
  const bool has_failed = result.status == Status::failed || result.status == Status::retried;
  if (kept_ != KeptOutput::all && !has_failed) std::string().swap(result.output);
  // The reason for a skip is kept, since it may tell that the test was not reached.
  if (kept_ != KeptOutput::all && result.status == Status::passed) std::string().swap(result.errors);
  std::size_t& spent = has_failed ? spent_on_failures_ : spent_on_others_;
  trim_text(result.errors, spent, result.status == Status::passed ? 0 : k_shortest_failure);
  trim_text(result.output, spent, 0);
}

void OutputKeeper::trim_text(std::string& text, std::size_t& spent, std::size_t shortest) {
  const std::size_t allowance = std::max(shortest, allowance_after(spent));
  // A secret is masked before the cut, which could leave a part of it that no longer looks like one.
  if (allowance > 0) masker_.mask(text);
  if (text.size() > allowance) {
    const std::string_view whole = text;
    const std::size_t half = allowance / 2;
    std::string shorter = half == 0 ? "[... cut ...]"
                                    : valid_utf8(fmt::format("{}\n[... cut ...]\n{}", whole.substr(0, half),
                                                             whole.substr(whole.size() - half)));
    text.swap(shorter);
    ++shortened_;
  }
  spent += text.size();
}

void drop_output(std::span<Report> reports) {
  for (auto& report : reports) {
    for (auto& result : report.cases) result.output = result.errors = "";
  }
}

}  // namespace smart_tests
