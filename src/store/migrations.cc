#include "store/migrations.h"

#include <array>

#include "base/error.h"
#include "store/migration_to_sections.h"

namespace smart_tests {
namespace {

struct Migration {
  const char* sql;
  void (*convert)(Database&) = nullptr;  // It runs after the SQL, for what SQL cannot do.
};

// This is what the tables hold in the latest format. docs/data.md specifies the bytes of a blob.
//
// - The `details` of `commits`, `builds` and `sessions`, and the `origin` of `reports`, are the JSON that `export`
//   writes. A session's `packed_relevance` has the sections `relevance` and `evidence`, which `export` writes as lists.
// - `tokens` and `sign_ins` hold the SHA-256 of each secret. `pruned_sessions` holds the uid of each pruned session.
// - A row of `marks` is a tag or a quarantine that was set on a test.
// - A row of `answers` is the answer to a request with an idempotency key, or a part of a long request. It is kept for
//   an hour.
// - A row of `notices` is a post that the webhook owes or has made.
// - The blobs of `answers`, `attachments`, `driver_notes` and `source_maps` are each one text. That of a source map is
//   JSON.
// - A row of `traces` is what a session has traced, in the section `traces` (domain/traces.h). `export` writes it as
//   Base64.
// - A row of `calibrations` is what one call of `calibrate` has found, in the section `calibration`
//   (domain/rehearsal.h).
// - A row of `tests` is a list of a suite's paths, which are numbered on from `first_number`. Results and rankings each
//   have their own `kind`.
// - A row of `reports` is a report file. Each section of `packed_results` that store/reports.cc writes from the cases
//   lists one value for every case. A duration is in microseconds plus 1, or 0 if it is unknown.
// - A row of `outputs` holds about 1 MiB of a report's output, as a list of a case's index, output and error text.
// - A row of `plans` is a frozen ranking, in the sections of store/packed_ranking.cc and store/subsets.cc.
// - `evidence` and `models` hold what the model saw of a ranking's tests, and its trees, in the sections of
//   service/explanations.cc.
// - A row of `subsets` is an answer. The sections `chosen` and `handed` of `packed_ranks` are lists of differences.
// - `queues` and `queue_layouts` hold the state and the order of each queue of `run --queue`.
// - `granularities`, `checkpoints`, `runs`, `session_verdicts` and `build_verdicts` hold what was learned or counted
//   from the rest, in sections as in predict/history.h and domain/run_log.h. A `settled` checkpoint stands for pruned
//   builds, and all else can be made again.
//
// Migration n takes format n - 1 to format n. A released one is never edited.
//
// A process of format 1 may still be running, and it checks the format only when it opens the store. So migration 3
// first renames a column that each of its statements on a converted blob names. The renaming waits for that process's
// open transactions, whose rows are then converted too, and its later statements fail. Later formats need none of this,
// since every transaction now checks the format.
constexpr std::array k_migrations{Migration{R"sql(
CREATE TABLE migrations (version INTEGER PRIMARY KEY);

CREATE TABLE workspaces (id INTEGER PRIMARY KEY, name TEXT NOT NULL UNIQUE, settings TEXT NOT NULL DEFAULT '{}');
INSERT INTO workspaces (name) VALUES ('local/default');

CREATE TABLE tokens (
  digest TEXT PRIMARY KEY,
  workspace_id BIGINT NOT NULL REFERENCES workspaces,
  scope BIGINT NOT NULL,
  label TEXT NOT NULL,
  created_at BIGINT NOT NULL,
  revoked_at BIGINT NOT NULL);

CREATE TABLE sign_ins (
  digest TEXT PRIMARY KEY,
  token_digest TEXT NOT NULL REFERENCES tokens,
  ends_at BIGINT NOT NULL);

CREATE TABLE answers (
  workspace_id BIGINT NOT NULL REFERENCES workspaces,
  request TEXT NOT NULL,
  given_at BIGINT NOT NULL,
  answer BLOB NOT NULL,
  PRIMARY KEY (workspace_id, request));
CREATE INDEX answers_by_age ON answers (workspace_id, given_at);

CREATE TABLE commits (
  workspace_id BIGINT NOT NULL REFERENCES workspaces,
  hash TEXT NOT NULL,
  shallow INTEGER NOT NULL,
  details TEXT NOT NULL,
  PRIMARY KEY (workspace_id, hash));

CREATE TABLE builds (
  id INTEGER PRIMARY KEY,
  workspace_id BIGINT NOT NULL REFERENCES workspaces,
  identity TEXT NOT NULL,
  name TEXT NOT NULL,
  position BIGINT NOT NULL,
  named_at BIGINT NOT NULL,
  line TEXT NOT NULL,
  details TEXT NOT NULL,
  UNIQUE (workspace_id, identity));
CREATE INDEX builds_by_name ON builds (workspace_id, name, named_at);
CREATE INDEX builds_in_order ON builds (workspace_id, position, identity);
CREATE INDEX builds_by_line ON builds (workspace_id, line, position);

CREATE TABLE aliases (
  workspace_id BIGINT NOT NULL REFERENCES workspaces,
  name TEXT NOT NULL,
  build_id BIGINT NOT NULL REFERENCES builds,
  set_at BIGINT NOT NULL,
  PRIMARY KEY (workspace_id, name));

CREATE TABLE suites (
  id INTEGER PRIMARY KEY,
  workspace_id BIGINT NOT NULL REFERENCES workspaces,
  name TEXT NOT NULL,
  UNIQUE (workspace_id, name));

CREATE TABLE tests (
  suite_id BIGINT NOT NULL REFERENCES suites,
  kind BIGINT NOT NULL,
  first_number BIGINT NOT NULL,
  paths BLOB NOT NULL,
  PRIMARY KEY (suite_id, kind, first_number));

CREATE TABLE sessions (
  id INTEGER PRIMARY KEY,
  workspace_id BIGINT NOT NULL REFERENCES workspaces,
  public_id BIGINT NOT NULL,
  uid TEXT NOT NULL,
  build_id BIGINT NOT NULL REFERENCES builds,
  suite_id BIGINT NOT NULL REFERENCES suites,
  started_at BIGINT NOT NULL,
  flavor TEXT NOT NULL,
  details TEXT NOT NULL,
  relevance BLOB NOT NULL,
  UNIQUE (workspace_id, public_id),
  UNIQUE (workspace_id, uid));
CREATE INDEX sessions_by_build ON sessions (build_id, suite_id);
CREATE INDEX sessions_in_order ON sessions (workspace_id, started_at);
CREATE INDEX sessions_by_suite ON sessions (suite_id, flavor);

CREATE TABLE pruned_sessions (
  workspace_id BIGINT NOT NULL REFERENCES workspaces,
  uid TEXT NOT NULL,
  PRIMARY KEY (workspace_id, uid));

CREATE TABLE session_counts (
  session_id BIGINT PRIMARY KEY REFERENCES sessions ON DELETE CASCADE,
  passed BIGINT NOT NULL,
  failed BIGINT NOT NULL,
  skipped BIGINT NOT NULL,
  flaky BIGINT NOT NULL,
  micros BIGINT NOT NULL,
  incomplete INTEGER NOT NULL,
  selected BIGINT NOT NULL,
  candidates BIGINT NOT NULL);

CREATE TABLE notices (
  session_id BIGINT PRIMARY KEY REFERENCES sessions ON DELETE CASCADE,
  workspace_id BIGINT NOT NULL REFERENCES workspaces,
  due_at BIGINT NOT NULL,
  tries_left BIGINT NOT NULL);
CREATE INDEX notices_to_send ON notices (due_at) WHERE tries_left > 0;

CREATE TABLE reports (
  id INTEGER PRIMARY KEY,
  session_id BIGINT NOT NULL REFERENCES sessions,
  digest TEXT NOT NULL,
  name TEXT NOT NULL,
  runner TEXT NOT NULL,
  group_name TEXT NOT NULL,
  error TEXT NOT NULL,
  ran_at BIGINT NOT NULL,
  micros BIGINT NOT NULL,
  results BLOB NOT NULL,
  UNIQUE (session_id, digest));

CREATE TABLE outputs (
  report_id BIGINT NOT NULL REFERENCES reports,
  first_result BIGINT NOT NULL,
  outputs BLOB NOT NULL,
  PRIMARY KEY (report_id, first_result));

CREATE TABLE attachments (
  session_id BIGINT NOT NULL REFERENCES sessions,
  name TEXT NOT NULL,
  digest TEXT NOT NULL,
  content BLOB NOT NULL,
  PRIMARY KEY (session_id, name, digest));

CREATE TABLE plans (
  id INTEGER PRIMARY KEY,
  suite_id BIGINT NOT NULL REFERENCES suites,
  uid TEXT NOT NULL,
  question TEXT NOT NULL,
  shared INTEGER NOT NULL,
  made_at BIGINT NOT NULL,
  details TEXT NOT NULL,
  tests BLOB NOT NULL,
  breaks BLOB NOT NULL,
  UNIQUE (suite_id, uid));
CREATE INDEX plans_by_question ON plans (suite_id, question);

CREATE TABLE subsets (
  id INTEGER PRIMARY KEY,
  workspace_id BIGINT NOT NULL REFERENCES workspaces,
  public_id BIGINT NOT NULL,
  uid TEXT NOT NULL,
  session_id BIGINT NOT NULL REFERENCES sessions,
  plan_id BIGINT NOT NULL REFERENCES plans,
  details TEXT NOT NULL,
  ranks BLOB NOT NULL,
  UNIQUE (workspace_id, public_id),
  UNIQUE (workspace_id, uid));
CREATE INDEX subsets_by_session ON subsets (session_id);
CREATE INDEX subsets_by_plan ON subsets (plan_id);

CREATE TABLE altitudes (
  id INTEGER PRIMARY KEY,
  suite_id BIGINT NOT NULL REFERENCES suites,
  used_at BIGINT NOT NULL,
  altitude BLOB NOT NULL);

CREATE TABLE checkpoints (
  altitude_id BIGINT NOT NULL REFERENCES altitudes ON DELETE CASCADE,
  builds BIGINT NOT NULL,
  position BIGINT NOT NULL,
  identity TEXT NOT NULL,
  version BIGINT NOT NULL,
  settled INTEGER NOT NULL DEFAULT 0,
  history BLOB NOT NULL,
  PRIMARY KEY (altitude_id, builds));

CREATE TABLE runs (
  id INTEGER PRIMARY KEY,
  altitude_id BIGINT NOT NULL REFERENCES altitudes ON DELETE CASCADE,
  build_id BIGINT NOT NULL REFERENCES builds ON DELETE CASCADE,
  position BIGINT NOT NULL,
  line TEXT NOT NULL,
  flavor TEXT NOT NULL,
  code TEXT NOT NULL,
  summary BLOB NOT NULL,
  results BLOB NOT NULL,
  UNIQUE (altitude_id, build_id, flavor));
CREATE INDEX runs_in_order ON runs (altitude_id, position);
CREATE INDEX runs_by_code ON runs (altitude_id, code);
CREATE INDEX runs_by_build ON runs (build_id);

CREATE TABLE marks (
  workspace_id BIGINT NOT NULL REFERENCES workspaces,
  tag TEXT NOT NULL,
  suite TEXT NOT NULL,
  test TEXT NOT NULL,
  changed_at BIGINT NOT NULL,
  details TEXT NOT NULL,
  PRIMARY KEY (workspace_id, tag, suite, test));

CREATE TABLE source_maps (
  suite_id BIGINT PRIMARY KEY REFERENCES suites,
  head TEXT NOT NULL,
  details BLOB NOT NULL);

CREATE TABLE triggers (
  workspace_id BIGINT NOT NULL REFERENCES workspaces,
  public_id BIGINT NOT NULL,
  created_at BIGINT NOT NULL,
  is_open INTEGER NOT NULL,
  details TEXT NOT NULL,
  PRIMARY KEY (workspace_id, public_id));
CREATE INDEX open_triggers ON triggers (workspace_id, is_open, created_at);

CREATE TABLE agents (
  workspace_id BIGINT NOT NULL REFERENCES workspaces,
  name TEXT NOT NULL,
  suite TEXT NOT NULL,
  connected_until BIGINT NOT NULL);
)sql"},
                                  Migration{R"sql(
ALTER TABLE reports ADD COLUMN origin TEXT NOT NULL DEFAULT '{}';

DROP TABLE session_counts;
CREATE TABLE session_verdicts (
  session_id BIGINT PRIMARY KEY REFERENCES sessions ON DELETE CASCADE,
  status BIGINT NOT NULL,
  passed BIGINT NOT NULL,
  failed BIGINT NOT NULL,
  skipped BIGINT NOT NULL,
  flaky BIGINT NOT NULL,
  micros BIGINT NOT NULL,
  selected BIGINT NOT NULL,
  candidates BIGINT NOT NULL);

CREATE TABLE build_verdicts (
  build_id BIGINT PRIMARY KEY REFERENCES builds ON DELETE CASCADE,
  status BIGINT NOT NULL,
  micros BIGINT NOT NULL);

DELETE FROM runs;
DELETE FROM checkpoints WHERE settled = 0;
)sql"},
                                  Migration{R"sql(
ALTER TABLE sessions RENAME COLUMN relevance TO packed_relevance;
ALTER TABLE reports RENAME COLUMN results TO packed_results;
ALTER TABLE plans RENAME COLUMN tests TO packed_tests;
ALTER TABLE plans RENAME COLUMN breaks TO packed_breaks;
ALTER TABLE subsets RENAME COLUMN ranks TO packed_ranks;
ALTER TABLE altitudes RENAME TO granularities;
ALTER TABLE granularities RENAME COLUMN altitude TO granularity;
ALTER TABLE checkpoints RENAME COLUMN altitude_id TO granularity_id;
ALTER TABLE runs RENAME COLUMN altitude_id TO granularity_id;
DELETE FROM runs;
DELETE FROM checkpoints WHERE settled = 0;
ALTER TABLE checkpoints ADD COLUMN complete_at BIGINT NOT NULL DEFAULT 0;
ALTER TABLE plans ADD COLUMN evidence_uid TEXT NOT NULL DEFAULT '';
CREATE TABLE models (
  suite_id BIGINT NOT NULL REFERENCES suites,
  digest TEXT NOT NULL,
  trees BLOB NOT NULL,
  PRIMARY KEY (suite_id, digest));
CREATE TABLE evidence (
  suite_id BIGINT NOT NULL REFERENCES suites,
  uid TEXT NOT NULL,
  model_digest TEXT NOT NULL,
  clues BLOB NOT NULL,
  PRIMARY KEY (suite_id, uid));
CREATE TABLE driver_notes (
  suite_id BIGINT NOT NULL REFERENCES suites,
  command TEXT NOT NULL,
  saved_at BIGINT NOT NULL,
  notes BLOB NOT NULL,
  PRIMARY KEY (suite_id, command));
)sql",
                                            convert_blobs_to_sections},
                                  Migration{R"sql(
CREATE TABLE traces (
  session_id BIGINT NOT NULL REFERENCES sessions ON DELETE CASCADE,
  digest TEXT NOT NULL,
  suite_id BIGINT NOT NULL REFERENCES suites,
  flavor TEXT NOT NULL,
  line TEXT NOT NULL,
  code TEXT NOT NULL,
  position BIGINT NOT NULL,
  tests BIGINT NOT NULL,
  slowdown_percent BIGINT NOT NULL,
  content BLOB NOT NULL,
  PRIMARY KEY (session_id, digest));
CREATE INDEX traces_by_suite ON traces (suite_id, flavor, code);
)sql"},
                                  Migration{R"sql(
CREATE TABLE calibrations (
  suite_id BIGINT NOT NULL REFERENCES suites,
  uid TEXT NOT NULL,
  made_at BIGINT NOT NULL,
  faults BIGINT NOT NULL,
  content BLOB NOT NULL,
  PRIMARY KEY (suite_id, uid));
)sql"},
                                  Migration{R"sql(
CREATE TABLE queues (
  id INTEGER PRIMARY KEY,
  workspace_id BIGINT NOT NULL REFERENCES workspaces,
  uid TEXT NOT NULL,
  suite_id BIGINT NOT NULL REFERENCES suites,
  build_id BIGINT NOT NULL REFERENCES builds,
  state BLOB NOT NULL,
  UNIQUE (workspace_id, uid));
CREATE INDEX queues_by_suite ON queues (suite_id, id);
CREATE INDEX queues_by_build ON queues (build_id);
CREATE TABLE queue_layouts (
  queue_id BIGINT PRIMARY KEY REFERENCES queues ON DELETE CASCADE,
  layout BLOB NOT NULL);
)sql"},
                                  Migration{R"sql(
DELETE FROM session_verdicts;
DELETE FROM build_verdicts;
ALTER TABLE session_verdicts ADD COLUMN basis BIGINT NOT NULL DEFAULT 0;
)sql"}};

constexpr auto k_format = static_cast<std::int64_t>(k_migrations.size());

std::int64_t latest_migration(Database& database) {
  return database.integer("SELECT MAX(version) FROM migrations", {}).value_or(0);
}

std::int64_t format_of(Database& database, std::string_view name) {
  if (!database.has_table("migrations")) return 0;
  const auto format = latest_migration(database);
  if (format > k_format) {
    throw Error("{} has store format {}, and this version reads up to {}: upgrade smart-tests", name, format, k_format);
  }
  return format;
}

void apply_migrations(Database& database, std::string_view name) {
  // Every transaction starts by reading this table, so the lock waits for those that are open and holds back new ones.
  if (database.has_table("migrations")) database.lock_table("migrations");
  // The format is read again, since another process may have come first.
  for (auto format = format_of(database, name); format < k_format; ++format) {
    const Migration& migration = k_migrations.at(format);
    database.run_script(migration.sql);
    if (migration.convert != nullptr) migration.convert(database);
    database.execute("INSERT INTO migrations (version) VALUES (?)", {format + 1});
  }
}

}  // namespace

void migrate(Database& database, std::string_view name) {
  // A process of format 1 locks tables in any order, so PostgreSQL may end the migration to break a deadlock with it.
  constexpr int k_most_attempts = 20;
  for (int attempt = 1; format_of(database, name) != k_format; ++attempt) {
    try {
      database.transact(Access::write, 0, [&] { apply_migrations(database, name); });
    } catch (const Deadlock&) {
      if (attempt == k_most_attempts) throw;
    }
  }
  database.start_transactions_with([&database, name = std::string(name)] {
    if (const auto format = latest_migration(database); format != k_format)
      throw StoreError("{} now has store format {}, and this version uses {}: upgrade smart-tests", name, format,
                       k_format);
  });
}

}  // namespace smart_tests
