#include "service/report_origins.h"

#include <algorithm>
#include <map>

#include "base/digest.h"

namespace smart_tests {

void number_uploads(Upload& upload, std::span<const Report> recorded) {
  std::map<std::string_view, const Report*> by_digest;
  std::map<CiJob, const Report*> latest;
  for (const Report& report : recorded) {
    by_digest.emplace(report.digest, &report);
    latest[report.origin.job] = &report;
  }
  for (Report& report : upload.reports) {
    const Report* last = latest[report.origin.job];
    if (report.origin.upload == 0 && last == nullptr) report.origin.upload = 1;
    if (last == nullptr) continue;
    if (report.origin.upload == 0) report.origin.upload = last->origin.upload + (last->origin.is_continued ? 0 : 1);
    for (auto same = by_digest.find(report.digest); same != by_digest.end(); same = by_digest.find(report.digest)) {
      const Report& earlier = *same->second;
      const bool is_rerun =
          report.time > earlier.time || (report.has_failure() && report.origin.written_at > earlier.origin.upload);
      // If no upload has come since the earlier copy, recording the repeat would change nothing.
      if (!is_rerun || earlier.origin.upload == last->origin.upload) break;
      report.digest = digest_of({report.digest, "again"});
    }
  }
}

}  // namespace smart_tests
