#include "domain/session.h"

#include "base/text.h"

namespace smart_tests {
namespace {

constexpr const char* k_bare_key = "flavor";

}  // namespace

std::string flavor_label(const Flavors& flavors) {
  if (flavors.size() == 1 && flavors.begin()->first == k_bare_key) return flavors.begin()->second;
  std::vector<std::string> pairs;
  for (const auto& [key, value] : flavors) pairs.push_back(std::string(key).append("=").append(value));
  return join(pairs, ",");
}

Flavors flavors_from_label(std::string_view label) {
  Flavors flavors;
  if (label.empty()) return flavors;
  for (const auto pair : split(label, ",")) {
    if (!pair.contains('=')) return {{k_bare_key, std::string(label)}};
    const auto key = before_first(pair, "=");
    flavors[std::string(key)] = pair.substr(key.size() + 1);
  }
  return flavors;
}

}  // namespace smart_tests
