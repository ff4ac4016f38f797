#include "service/report_origins.h"

#include <map>

#include "base/digest.h"
#include "store/reports.h"

namespace smart_tests {

void number_uploads(Store store, RowId session, Upload& upload) {
  std::map<CiJob, std::optional<Origin>> latest;
  for (Report& report : upload.reports) {
    auto earlier = report_head_with_digest(store, session, report.digest);
    // A session may have thousands of reports from its shards, and most uploads need none of them.
    if (!earlier && report.origin.upload != 0) continue;
    const auto [entry, is_new] = latest.try_emplace(report.origin.job);
    if (is_new) entry->second = latest_origin(store, session, report.origin.job);
    const std::optional<Origin>& last = entry->second;
    if (report.origin.upload == 0) report.origin.upload = last ? last->upload + (last->is_continued ? 0 : 1) : 1;
    if (!last) continue;
    const Instant latest_upload = last->upload;
    for (; earlier; earlier = report_head_with_digest(store, session, report.digest)) {
      const bool is_rerun =
          report.time > earlier->time || (report.has_failure() && report.origin.written_at > earlier->origin.upload);
      // If no upload has come since the earlier copy, recording the repeat would change nothing.
      if (!is_rerun || earlier->origin.upload == latest_upload) break;
      report.digest = digest_of({report.digest, "again"});
    }
  }
}

}  // namespace smart_tests
