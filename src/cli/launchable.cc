#include "cli/launchable.h"

#include <algorithm>
#include <cstdlib>

#include "base/error.h"
#include "base/sorted.h"
#include "base/text.h"
#include "cli/commands/record_session.h"
#include "cli/saved_sessions.h"
#include "cli/values.h"
#include "execute/context.h"
#include "system/console.h"
#include "system/environment.h"

namespace smart_tests {
namespace {

Command& child_of(Command& parent, std::string_view name) {
  return *std::ranges::find(parent.children, name, &Command::name);
}

void add_hidden(Command& command, std::initializer_list<const char*> with_values,
                std::initializer_list<const char*> flags = {}) {
  for (const char* name : with_values) command.options.push_back({.name = name, .value = "VALUE"});
  for (const char* name : flags) command.options.push_back({.name = name});
}

void adopt_variables() {
  for (const std::string name : {"BASE_URL", "SKIP_CERT_VERIFICATION"}) {
    const std::string ours = "SMART_TESTS_" + name;
    const std::string value = environment(("LAUNCHABLE_" + name).c_str());
    if (!value.empty() && environment(ours.c_str()).empty()) setenv(ours.c_str(), value.c_str(), 1);
  }
}

void rename(Arguments& arguments, const std::string& from, const std::string& to) {
  if (auto option = arguments.options.extract(from)) append(arguments.options[to], option.mapped());
}

// A command of 1.x leaves out what an earlier one has saved. Our own commands save nothing, unless they are spelled
// as only 1.x spells them.
class Translation {
 public:
  Translation(Invocation invocation, bool is_launchable)
      : run_(invocation.run), arguments_(std::move(invocation.arguments)), is_launchable_(is_launchable) {}

  int run() {
    auto& words = arguments_.command;
    const std::string recorded = words.front() == "record" ? words.at(1) : "";
    if (recorded == "build") return record_build();
    if (recorded == "session") return record_session();
    const bool records_tests = recorded == "test" || recorded == "tests";
    if (records_tests) words[1] = "tests";
    const bool names_a_session = arguments_.has("--session") || arguments_.has("--subset-id");
    if ((records_tests || words.front() == "subset" || recorded == "attachment") && !names_a_session)
      supply_session(records_tests);
    return run_(context_);
  }

 private:
  int record_build() {
    const bool is_old = is_launchable_ || arguments_.has("--name");
    rename(arguments_, "--name", "--build");
    if (is_old &&
        std::ranges::any_of(arguments_.all("--branch"), [](const std::string& each) { return each.contains('='); }))
      rename(arguments_, "--branch", "--repo-branch-map");
    rename(arguments_, "--lineage", "--branch");
    // The sessions of an earlier build must not take the results of this one, even if it cannot be recorded.
    if (is_old || SavedSessions::exist()) save({.build = arguments_.value("--build").value_or("")});
    return run_(context_);
  }

  int record_session() {
    const bool is_old = is_launchable_ || !arguments_.has("--test-suite") ||
                        std::ranges::any_of(std::array{"--session-name", "--lineage", "--save-file"},
                                            [&](const char* name) { return arguments_.has(name); });
    if (!is_old) return run_(context_);
    SavedSessions saved = SavedSessions::load();
    const std::string build = build_asked(saved);
    if (build.empty() && !arguments_.has("--no-build")) throw Error("--build is required, or --no-build");
    print(start(saved, build).name);
    if (!arguments_.has("--no-save-file")) save(saved);
    return 0;
  }

  void supply_session(bool records_tests) {
    SavedSessions saved = SavedSessions::load();
    const std::string build = build_asked(saved);
    // The command itself then says that it needs --session.
    if (build.empty() && !arguments_.has("--no-build")) return;
    const bool is_saved_build = saved.build == build;
    if (const auto label = arguments_.value("--session-name")) {
      // The file is asked first, since the server may be away.
      const auto found =
          std::ranges::find(saved.sessions.rbegin(), saved.sessions.rend(), *label, &SavedSession::label);
      arguments_.options["--session"] = {
          is_saved_build && found != saved.sessions.rend()
              ? found->name
              : session_text(context_.service().recording.find_named_session(build, *label))};
      return;
    }
    SavedSession* session =
        is_saved_build && (records_tests || !build.empty()) ? saved.find(kind_asked(), records_tests) : nullptr;
    if (session == nullptr) session = &start(saved, build);
    if (records_tests && !session->recorded_as) session->recorded_as = kind_asked();
    arguments_.options["--session"] = {session->name};
    // No `record build` ends a session that has no build, so its results must, or the next run would join it.
    if (!build.empty() || !records_tests) {
      save(saved);
    } else if (is_saved_build && SavedSessions::exist()) {
      save({});
    }
  }

  [[nodiscard]] std::string build_asked(const SavedSessions& saved) const {
    arguments_.forbid_with("--build", {"--no-build"});
    if (arguments_.has("--no-build")) return "";
    return arguments_.has("--build") ? arguments_.required("--build") : saved.build;
  }

  [[nodiscard]] SessionKind kind_asked() const {
    SessionKind kind{.suite = arguments_.value("--test-suite").value_or(""),
                     .observation = arguments_.has("--observation")};
    for (const auto& [key, value] : pairs_of(arguments_, "--flavor")) kind.flavors[key] = value;
    return kind;
  }

  SavedSession& start(SavedSessions& saved, const std::string& build) {
    SavedSession session{.label = arguments_.value("--session-name").value_or(""), .kind = kind_asked()};
    session.name = session_text(
        open_session(context_, {.name = session.label,
                                .suite = session.kind.suite.empty() ? k_unnamed_suite : session.kind.suite,
                                .build = {.name = build, .branch = arguments_.value("--lineage").value_or("")}}));
    if (saved.build != build) saved = {.build = build};
    return saved.sessions.emplace_back(std::move(session));
  }

  void save(const SavedSessions& saved) const {
    if (!context_.dry_run()) saved.save();
  }

  int (*run_)(Context&);
  Arguments arguments_;
  bool is_launchable_;
  Context context_{arguments_};
};

}  // namespace

Command with_launchable_spellings(Command root) {
  Command& record = child_of(root, "record");
  add_hidden(child_of(record, "build"), {"--name", "--lineage"});
  add_hidden(child_of(record, "commit"), {}, {"--scrub-pii"});
  add_hidden(child_of(record, "session"), {"--session-name", "--lineage"}, {"--save-file", "--no-save-file"});
  Command& tests = child_of(record, "tests");
  for (Command* command : {&tests, &child_of(root, "subset")})
    add_hidden(*command, {"--build", "--flavor", "--link", "--session-name", "--lineage", "--test-suite"},
               {"--no-build"});
  add_hidden(child_of(root, "subset"), {}, {"--observation"});
  add_hidden(tests, {"--timestamp"});
  Command singular = tests;
  singular.name = "test";
  singular.help.clear();
  record.children.push_back(std::move(singular));
  return root;
}

int run_translated(Invocation invocation, std::string_view program) {
  adopt_variables();
  return Translation(std::move(invocation), after_last(program, "/") == "launchable").run();
}

}  // namespace smart_tests
