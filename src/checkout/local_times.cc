#include "checkout/local_times.h"

#include <filesystem>

#include "base/digest.h"
#include "base/error.h"
#include "base/text.h"
#include "domain/file_names.h"
#include "system/environment.h"
#include "system/files.h"

namespace smart_tests {
namespace {

constexpr Instant k_time_kept = 3 * k_day;

std::string build_file(const std::string& name) {
  return "build-" + digest_of({name});
}

std::string fingerprint_of(const std::string& file) {
  return digest_of({normal_path(std::filesystem::absolute(file).string()), std::to_string(changed_at(file))});
}

// This also removes other machines' notes, which come along when CI caches the store.
void remove_old_files(const std::string& folder) {
  for (const auto& file : is_directory(folder) ? files_below(folder) : std::vector<std::string>()) {
    std::error_code not_empty;
    if (now() - modified_at(file) > k_time_kept && std::filesystem::remove(file))
      std::filesystem::remove(folder_of(file), not_empty);
  }
}

}  // namespace

LocalTimes::LocalTimes(const Workspace& workspace)
    : folder_(fmt::format("{}/times/{:.16}/", workspace.home, digest_of({machine_name()}))) {}

void LocalTimes::write(const std::string& name, const std::string& content) const {
  try {
    if (name.starts_with("build-")) remove_old_files(normal_path(folder_ + ".."));
    if (!is_file(folder_ + name) || read_text(folder_ + name) != content) write_file(folder_ + name, content);
  } catch (const std::runtime_error&) {
    return;
  }
}

void LocalTimes::note_build(const Build& build) const {
  write(build_file(build.name), build.time ? "" : build.code());
}

void LocalTimes::note_session(PublicId session) const {
  write(fmt::format("session-{}", session), "");
}

void LocalTimes::note_reports(PublicId session, std::span<const std::string> files) const {
  std::string lines;
  for (const auto& file : files) {
    if (is_file(file)) lines.append(fingerprint_of(file)).append("\n");
  }
  write(fmt::format("reports-{}-{}", session, digest_of({lines})), lines);
}

bool LocalTimes::is_of_the_past(const std::string& build_name) const {
  const std::string marker = folder_ + build_file(build_name);
  return is_file(marker) && read_text(marker).empty();
}

bool LocalTimes::is_older_than_build(const std::string& file, const std::string& build_name) const {
  const std::string marker = folder_ + build_file(build_name);
  return is_file(marker) && is_file(file) && changed_at(file) < modified_at(marker);
}

bool LocalTimes::is_left_from_another_session(const std::string& file, PublicId session) {
  const std::string marker = fmt::format("{}session-{}", folder_, session);
  if (!is_file(file) || !is_directory(folder_) || (is_file(marker) && modified_at(file) > modified_at(marker)))
    return false;
  if (!recorded_elsewhere_) {
    recorded_elsewhere_.emplace();
    for (const auto& list : files_below(normal_path(folder_))) {
      const auto name = base_name(list);
      if (!name.starts_with("reports-") || name.starts_with(fmt::format("reports-{}-", session))) continue;
      const std::string text = read_text(list);
      for (const auto line : lines_of(text)) recorded_elsewhere_->emplace(line);
    }
  }
  return recorded_elsewhere_->contains(fingerprint_of(file));
}

}  // namespace smart_tests
