#pragma once

// The request counts and latencies behind /metrics. Any workspace's token may read them, so they are labelled only by
// route and status, and reveal nothing about another workspace.

#include <array>
#include <map>
#include <string>

namespace smart_tests {

// It has no lock, so only the HTTP thread may use it.
class Metrics {
 public:
  void count(const std::string& method, const std::string& route, unsigned status, double seconds);

  // Returns all metrics in Prometheus's text format, with these two numbers as gauges.
  [[nodiscard]] std::string text(std::size_t connections, std::size_t waiting) const;

 private:
  static constexpr std::array k_bucket_bounds{0.005, 0.025, 0.1, 0.25, 0.5, 1.0, 2.5, 10.0, 60.0};

  struct Series {
    std::map<unsigned, std::size_t> statuses;
    std::array<std::size_t, k_bucket_bounds.size()> buckets{};
    std::size_t count = 0;
    double seconds = 0;
  };

  std::map<std::string, Series> by_labels_;
};

}  // namespace smart_tests
