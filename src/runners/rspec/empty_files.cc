#include "runners/rspec/empty_files.h"

#include "base/digest.h"
#include "base/sorted.h"
#include "reports/json_fields.h"
#include "system/files.h"

namespace smart_tests {
namespace {

// An edit may give an empty file examples. And in a suite that has empty files, a new one may well be empty too.
std::string digest_of_state(const Workspace& workspace, const Words& empty_files) {
  Digest digest;
  for (const auto& file : empty_files) digest.add(bytes_if_any(workspace.absolute(file)));
  Words files = empty_files.empty() ? Words() : workspace.files();
  sort_unique(files);
  for (const auto& file : files) {
    if (file.ends_with("_spec.rb")) digest.add(file);
  }
  return digest.hex();
}

}  // namespace

std::optional<Words> recall_empty_files(const Job& job) {
  const Json notes = Json::parse(job.recall(), nullptr, false);
  Words files = texts_in(notes, "empty");
  if (text_in(notes, "state") != digest_of_state(job.names.spelling.workspace(), files)) return std::nullopt;
  return files;
}

void remember_empty_files(const Job& job, const Words& files) {
  job.remember(json_text({{"empty", files}, {"state", digest_of_state(job.names.spelling.workspace(), files)}}));
}

}  // namespace smart_tests
