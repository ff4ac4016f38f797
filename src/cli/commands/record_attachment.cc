#include <fnmatch.h>

#include <algorithm>
#include <filesystem>
#include <set>

#include "base/error.h"
#include "base/text.h"
#include "base/unicode.h"
#include "cli/command.h"
#include "cli/output/table.h"
#include "cli/values.h"
#include "domain/file_names.h"
#include "execute/context.h"
#include "system/archives.h"
#include "system/console.h"
#include "system/files.h"

namespace smart_tests {
namespace {

class Attachments {
 public:
  std::vector<Attachment> all;
  TableRows rows{{"File", "Status"}};

  void add(const std::string& path, std::string_view bytes) {
    std::string text;
    try {
      text = decode_text(bytes);
    } catch (const Error&) {
      rows.push_back({path, "Skipped: not text"});
      return;
    }
    bytes_ += text.size();
    if (bytes_ > k_largest_attachments)
      throw Error("the attachments are larger than the limit of {} MiB at a time", k_largest_attachments >> 20);
    std::string name = free_name(path);
    rows.push_back({path, name.empty() ? "Skipped: its name is taken" : "Recorded as " + name});
    if (!name.empty()) all.push_back({.name = std::move(name), .text = std::move(text)});
  }

 private:
  // Returns the file's name with as many of its folders as make it unique, or "" if even its whole path is taken.
  std::string free_name(const std::string& path) {
    const std::string whole = replace_all(normal_path(path), " ", "-");
    const auto parts = split(whole, "/");
    std::string name;
    for (auto part = parts.rbegin(); part != parts.rend(); ++part) {
      name = name.empty() ? std::string(*part) : fmt::format("{}/{}", *part, name);
      if (names_.insert(name).second) return name;
    }
    return "";
  }

  std::set<std::string> names_;
  std::size_t bytes_ = 0;
};

int run(Context& context) {
  const Arguments& arguments = context.arguments();
  const SessionName session = session_of(arguments);
  if (arguments.positionals.empty()) throw Error("name at least one log, or a zip or tar of logs");
  context.find_session_to_record(session);
  const auto globs = arguments.all("--include");
  const auto wanted = [&](const std::string& name) {
    return globs.empty() ||
           std::ranges::any_of(globs, [&](const auto& glob) { return fnmatch(glob.c_str(), name.c_str(), 0) == 0; });
  };
  Attachments found;
  for (const auto& path : arguments.positionals) {
    const File file = open_for_reading(path);
    if (read_archive(path, k_largest_attachments, wanted,
                     [&](const std::string& name, std::string_view bytes) { found.add(name, bytes); }))
      continue;
    if (std::filesystem::file_size(path) > k_largest_attachments)
      throw Error("{}: larger than the limit of {} MiB", path, k_largest_attachments >> 20);
    found.add(path, read_bytes(file.get(), path));
  }
  for (auto& attachment : found.all) context.secret_masker().mask(attachment.text);
  context.audit([&] { return attachment_requests(session, found.all); });
  if (!context.dry_run()) context.service().recording.record_attachments(session, found.all);
  print(markdown_table(std::move(found.rows)));
  return 0;
}

}  // namespace

Command record_attachment_command() {
  return {.name = "attachment",
          .help = "Keep text logs with a session, also from a zip or tar",
          .options = {{"--session", "SESSION", "What `record session` printed, or @FILE (required)"},
                      {"--include", "GLOB", "Take only these members of an archive; repeatable"}},
          .positionals = "FILE...",
          .run = run};
}

}  // namespace smart_tests
