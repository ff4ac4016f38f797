#include "base/text.h"
#include "cli/command.h"
#include "execute/context.h"
#include "system/console.h"
#include "system/progress.h"
#include "wire/history_file.h"

namespace smart_tests {
namespace {

int run(Context& context) {
  const Arguments& arguments = context.arguments();
  if (arguments.positionals.empty()) throw Error("name at least one history file, or - for standard input");
  const auto suite = arguments.has("--test-suite") ? std::optional(arguments.required("--test-suite")) : std::nullopt;
  auto next_file = arguments.positionals.begin();
  std::optional<HistoryReader> reader;
  std::set<std::string> other_suites;
  std::optional<Progress> progress(std::in_place, "Reading");
  const RecordSource source = [&] {
    auto record = reader ? reader->next() : std::nullopt;
    while (!record && next_file != arguments.positionals.end()) record = reader.emplace(*next_file++, suite).next();
    if (record && suite && !record->session.uid.empty() && record->session.suite != suite)
      other_suites.insert(record->session.suite);
    if (record && progress) progress->show(reader->share_read());
    if (!record) progress.reset();
    return record;
  };

  if (context.dry_run()) {
    std::size_t lines = 0;
    while (source()) ++lines;
    say(fmt::format("Would import {}", counted(lines, "line")));
    return 0;
  }
  const ImportCounts counts = context.service().admin.import_sessions(source);
  say(fmt::format("Imported {}: {} and {}", counted(counts.sessions, "session"),
                  counted(counts.new_sessions, "new session"), counted(counts.new_results, "new result")));
  if (counts.pruned_sessions > 0)
    say(fmt::format("Left out {} that this store has learned from and pruned",
                    counted(counts.pruned_sessions, "session")));
  for (const auto& name : other_suites)
    warn(fmt::format("sessions that were exported from suite {} stay in that suite", name));
  return 0;
}

}  // namespace

Command import_command() {
  return {.name = "import",
          .help = "Merge history files, or the exports of other stores, into this store",
          .options = {{"--test-suite", "NAME", "The suite of lines that name none"},
                      database_option(),
                      {"--workspace", "ORG/NAME", "The workspace in that database (local/default)"}},
          .positionals = "FILE...",
          .run = run};
}

}  // namespace smart_tests
