#include "server/metrics.h"

#include "base/error.h"

namespace smart_tests {

void Metrics::count(const std::string& method, const std::string& route, unsigned status, double seconds) {
  Series& series = by_labels_[fmt::format(R"(method="{}",route="{}")", method, route)];
  ++series.statuses[status];
  ++series.count;
  series.seconds += seconds;
  for (std::size_t n = 0; n < k_bucket_bounds.size(); ++n)
    series.buckets.at(n) += seconds <= k_bucket_bounds.at(n) ? 1 : 0;
}

std::string Metrics::text(std::size_t connections, std::size_t waiting) const {
  const auto family = [](const char* name, const char* type, const char* help) {
    return fmt::format("# HELP smart_tests_{0} {2}\n# TYPE smart_tests_{0} {1}\n", name, type, help);
  };
  std::string counts = family("requests_total", "counter", "Requests answered.");
  std::string times = family("request_seconds", "histogram", "Time from a request's headers to its answer.");
  for (const auto& [labels, series] : by_labels_) {
    for (const auto& [status, count] : series.statuses)
      counts += fmt::format("smart_tests_requests_total{{{},status=\"{}\"}} {}\n", labels, status, count);
    for (std::size_t n = 0; n < k_bucket_bounds.size(); ++n)
      times += fmt::format("smart_tests_request_seconds_bucket{{{},le=\"{}\"}} {}\n", labels, k_bucket_bounds.at(n),
                           series.buckets.at(n));
    times += fmt::format(
        "smart_tests_request_seconds_bucket{{{0},le=\"+Inf\"}} {1}\nsmart_tests_request_seconds_count{{{0}}} "
        "{1}\nsmart_tests_request_seconds_sum{{{0}}} {2}\n",
        labels, series.count, series.seconds);
  }
  return counts + times + family("connections", "gauge", "Open connections.") +
         fmt::format("smart_tests_connections {}\n", connections) +
         family("waiting_requests", "gauge", "Requests that wait for a thread, or for a workspace's lock.") +
         fmt::format("smart_tests_waiting_requests {}\n", waiting);
}

}  // namespace smart_tests
