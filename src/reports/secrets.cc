#include "reports/secrets.h"

#include <re2/re2.h>

#include <algorithm>
#include <functional>

#include "base/text.h"

namespace smart_tests {
namespace {

constexpr std::string_view k_mask = "***";
// Shorter values, such as "test" or "true", are common words, and masking them would garble every message.
constexpr std::size_t k_shortest_value = 8;
constexpr std::size_t k_shortest_piece = 6;

// Runners shorten long values to their start and end, with three dots between.
void mask_shortened(std::string& text, std::string_view value) {
  constexpr std::string_view k_dots = "...";
  for (auto at = text.find(k_dots); at != std::string::npos; at = text.find(k_dots, at + k_dots.size())) {
    std::size_t end = value.size();
    while (end >= k_shortest_piece &&
           !std::string_view(text).substr(at + k_dots.size()).starts_with(value.substr(value.size() - end)))
      --end;
    if (end >= k_shortest_piece) text.replace(at + k_dots.size(), end, k_mask);
    std::size_t start = value.size();
    while (start >= k_shortest_piece && !std::string_view(text).substr(0, at).ends_with(value.substr(0, start)))
      --start;
    if (start < k_shortest_piece) continue;
    text.replace(at - start, start, k_mask);
    at -= start - k_mask.size();
  }
}

void mask_known_forms(std::string& text) {
  static const RE2 k_token(R"(\b(?:gh[pousr]_[A-Za-z0-9]{20,}|github_pat_\w{20,})"   // GitHub
                           R"(|gl(?:pat|cbt|dt|rt)-[\w-]{16,})"                      // GitLab
                           R"(|(?:AKIA|ASIA)[A-Z0-9]{16}|AIza[\w-]{35})"             // AWS and Google
                           R"(|xox[abeprs]-[\w-]{10,}|[sr]k_(?:live|test)_\w{16,})"  // Slack and Stripe
                           R"(|npm_[A-Za-z0-9]{30,}|pypi-AgE[\w-]{30,})"             // Package registries
                           R"(|eyJ[\w-]{8,}\.eyJ[\w-]{8,}\.[\w-]+)"                  // JSON Web Tokens
                           R"(|v1:[\w.-]+/[\w.-]+:[\w-]{16,}))"                      // Our own, and the vendor's
                           R"(|-----BEGIN [A-Z ]*PRIVATE KEY-----(?s:.*?)(?:-----END [A-Z ]*PRIVATE KEY-----|\z))");
  static const RE2 k_password(R"((://[^\s/:@]*:)[^\s/]+@)");
  static const RE2 k_header(R"((?i)(authorization["']?[:=]\s*["']?(?:bearer|basic|token) +)[\w.~+/=:-]{8,})");
  RE2::GlobalReplace(&text, k_token, "***");
  RE2::GlobalReplace(&text, k_password, R"(\1***@)");
  RE2::GlobalReplace(&text, k_header, R"(\1***)");
}

}  // namespace

void SecretMasker::consider(std::string_view name, std::string_view value) {
  static const RE2 k_secret(
      "(?i)TOKEN|SECRET|PASSW|PASSPHRASE|CREDENTIAL|APIKEY|(^|_)(KEY|PASS|PWD|PAT|AUTH|DSN)($|_)");
  static const RE2 k_about_a_secret("(?i)^PWD$|_(FILE|PATH|DIR|SOCK|NAME|USER|USERNAME|STEP_KEY)$");
  if (!RE2::PartialMatch(std::string(name), k_secret) || RE2::PartialMatch(std::string(name), k_about_a_secret)) return;
  for (const auto line : lines_of(value)) add(trim(line));
  // Our own key starts with the name of its workspace.
  if (value.starts_with("v1:")) add(trim(after_last(value, ":")));
}

void SecretMasker::add(std::string_view value) {
  if (value.size() < k_shortest_value) return;
  values_.emplace_back(value);
  std::ranges::stable_sort(values_, std::greater(), &std::string::size);
}

void SecretMasker::mask(std::string& text) const {
  if (text.empty()) return;
  for (const auto& value : values_) {
    if (text.contains(value)) text = replace_all(text, value, k_mask);
    const std::string_view whole = value;
    if (text.contains(whole.substr(0, k_shortest_piece)) ||
        text.contains(whole.substr(whole.size() - k_shortest_piece)))
      mask_shortened(text, value);
  }
  mask_known_forms(text);
}

}  // namespace smart_tests
