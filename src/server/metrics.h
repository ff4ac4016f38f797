#pragma once

#include <array>
#include <map>
#include <string>

namespace smart_tests {

// Of the whole server, by route, and so with nothing of any one workspace.
class Metrics {
 public:
  void count(const std::string& method, const std::string& route, unsigned status, double seconds);

  // In Prometheus's text format.
  [[nodiscard]] std::string text(std::size_t connections, std::size_t waiting) const;

 private:
  static constexpr std::array k_bounds{0.005, 0.025, 0.1, 0.25, 0.5, 1.0, 2.5, 10.0, 60.0};

  struct Series {
    std::map<unsigned, std::size_t> statuses;
    std::array<std::size_t, k_bounds.size()> buckets{};
    std::size_t count = 0;
    double seconds = 0;
  };

  std::map<std::string, Series> by_labels_;
};

}  // namespace smart_tests
