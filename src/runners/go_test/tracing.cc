#include "runners/go_test/tracing.h"

#include <filesystem>
#include <map>
#include <set>

#include "base/sorted.h"
#include "base/text.h"
#include "reports/json_fields.h"
#include "runners/command_lines.h"
#include "runners/go_test/packages.h"
#include "runners/go_test/probes.h"
#include "runners/go_test/trace_events.h"
#include "runners/plugins.h"
#include "runners/runner_commands.h"
#include "system/console.h"
#include "system/files.h"

namespace smart_tests {
namespace {

constexpr std::array k_clashing_flags{"cover", "covermode", "coverpkg",    "coverprofile",
                                      "exec",  "overlay",   "testlogfile", "toolexec"};
// The files of a package that get no probes. Any edit of them affects all tests that are built with it.
constexpr std::array k_other_files{"CgoFiles", "CFiles", "CXXFiles",  "FFiles",    "HFiles",
                                   "MFiles",   "SFiles", "SysoFiles", "EmbedFiles"};

std::string folder_for(const Job& job) {
  return job.scratch.path() + "/go_trace";
}

std::string real_path(const std::string& path) {
  std::error_code missing;
  return std::filesystem::canonical(path, missing).string();
}

// Writes the copies, and collects the plan that trace_events.h describes.
class Overlay {
 public:
  Overlay(const Job& job, const Json& packages) : folder_(folder_for(job)), root_(real_path(job.trace_root)) {
    for (const auto& package : packages) {
      if (!(real_path(text_in(package, "Dir")) + "/").starts_with(root_ + "/") || package.contains("Standard"))
        continue;
      const Words files = texts_in(package, "GoFiles");
      const bool is_generated_main = files.size() == 1 && files.front().starts_with('/');
      (is_generated_main ? binaries_ : packages_)[text_in(package, "ImportPath")] = &package;
    }
    for (const auto& [name, binary] : binaries_) spare_if_it_counts_allocations(*binary);
    for (const auto& [name, package] : packages_) add_package(*package);
    for (const auto& [name, binary] : binaries_) add_binary(name.substr(0, name.rfind('.')), *binary);
  }

  // The runtime takes the place of a file that it has to include, since `go vet` cannot read one that is only added.
  void write(const std::string& go_root) {
    const std::string host = go_root + "/src/testing/iotest/writer.go";
    const std::string original = read_text(host);
    const auto imports = original.find("\nimport ");
    const std::string_view runtime = plugins().at("go_tracer.go");
    const auto code = runtime.find("\nvar (");
    if (imports == std::string::npos) throw Error("{} is not as expected", host);
    replace(host, fmt::format("{}{}{}", runtime.substr(0, code), original.substr(imports), runtime.substr(code)));
    write_file(folder_ + "/overlay.json", json_text({{"Replace", replacements_}}));
    plan_["root"] = root_;
    plan_["shared"] = shared_;
    plan_["functions"] = functions_;
    write_file(folder_ + "/plan.json", json_text(plan_));
  }

 private:
  static Words paths_in(const Json& package, const char* key) {
    Words paths = texts_in(package, key);
    for (auto& path : paths) path.insert(0, text_in(package, "Dir") + "/");
    return paths;
  }

  [[nodiscard]] std::vector<const Json*> packages_in(const Json& binary) const {
    std::vector<const Json*> found;
    for (const auto& name : texts_in(binary, "Deps")) {
      if (const auto package = packages_.find(name); package != packages_.end()) found.push_back(package->second);
    }
    return found;
  }

  // A probe can keep a function from being inlined, and that can make its values escape to the heap.
  void spare_if_it_counts_allocations(const Json& binary) {
    const auto packages = packages_in(binary);
    const auto counts = [](const Json* package) {
      return std::ranges::any_of(paths_in(*package, "GoFiles"), [](const std::string& file) {
        return file.ends_with("_test.go") && bytes_if_any(file).contains("AllocsPerRun");
      });
    };
    if (std::ranges::none_of(packages, counts)) return;
    for (const Json* package : packages) {
      for (const auto& file : paths_in(*package, "GoFiles")) {
        if (!file.ends_with("_test.go")) spared_.insert(file);
      }
    }
  }

  void replace(const std::string& file, std::string_view text) {
    const std::string copy = fmt::format("{}/copies/{}.go", folder_, replacements_.size());
    write_file(copy, text);
    replacements_[file] = copy;
  }

  void add_package(const Json& package) {
    const std::string folder = real_path(text_in(package, "Dir"));
    if (const std::string module = text_in(field(package, "Module"), "Dir"); !module.empty())
      shared_.insert({module + "/go.mod", module + "/go.sum", module + "/vendor/modules.txt"});
    const bool is_vendored = folder.substr(root_.size()).contains("/vendor/");
    const std::string tested = text_in(package, "ForTest");
    for (const auto& file : paths_in(package, "GoFiles")) {
      if (is_vendored) shared_.insert(file);
      if (is_vendored || spared_.contains(file) || replacements_.contains(file)) continue;
      const bool is_test = file.ends_with("_test.go");
      const std::string source = bytes_if_any(file);
      // The linker limits the stack of such functions, and its complaint would fail the tests.
      if (source.contains("//go:nosplit")) {
        spared_.insert(file);
        continue;
      }
      const ProbedFile probed = with_probes(source, functions_, is_test ? tested : "");
      replace(file, probed.text);
      if (is_test && source.contains("func Example")) plan_["examples"][tested].push_back(file);
      Json lines = Json::array();
      for (const auto& function : probed.functions) {
        lines.push_back(Json::array({function.line}));
        if (function.may_connect) plan_["clients"].push_back(functions_);
        if (function.may_listen) plan_["servers"].push_back(functions_);
        ++functions_;
      }
      plan_["files"].push_back({{"file", file}, {"functions", lines}});
    }
  }

  // A new file in a package's folder is compiled in without any import, so the tests count as listing that folder.
  void add_binary(const std::string& tested, const Json& binary) {
    std::set<std::string> read;
    for (const Json* package : packages_in(binary)) {
      read.insert(text_in(*package, "Dir"));
      for (const char* key : k_other_files) std::ranges::copy(paths_in(*package, key), std::inserter(read, read.end()));
      std::ranges::copy_if(paths_in(*package, "GoFiles"), std::inserter(read, read.end()),
                           [&](const std::string& file) { return spared_.contains(file); });
    }
    plan_["packages"][tested] = read;
  }

  std::string folder_;
  std::string root_;
  // These two go by Go's names, which tell a package from its variant that is compiled for a test.
  std::map<std::string, const Json*> packages_;
  std::map<std::string, const Json*> binaries_;
  std::set<std::string> spared_;
  std::set<std::string> shared_{root_ + "/go.work"};
  std::map<std::string, std::string> replacements_;
  std::size_t functions_ = 0;
  Json plan_ = parse_json(R"({"files": [], "clients": [], "servers": [], "packages": {}, "examples": {}})");
};

void prepare(const Job& job, const GoCommand& command) {
  require_this_machine(command.program(), {"go"});
  const Json settings = parse_json(job.output_of(with(command.program(), {"env", "-json", "GOROOT", "GOFLAGS"})));
  for (const char* flag : k_clashing_flags) {
    if (text_in(settings, "GOFLAGS").contains(fmt::format("-{}", flag))) throw Error("GOFLAGS has -{}", flag);
  }
  const std::string fields = "ImportPath,Dir,ForTest,Standard,Module,Deps,GoFiles," +
                             join(Words(k_other_files.begin(), k_other_files.end()), ",");
  const Json packages = go_list(job, command, fields, {"-deps"});
  Overlay(job, packages).write(text_in(settings, "GOROOT"));
  // An error in a copy must not fail the tests. The run reuses what is compiled here.
  go_list(job, command, "ImportPath", {"-export", "-overlay=" + folder_for(job) + "/overlay.json"});
  std::filesystem::create_directory(folder_for(job) + "/events");
}

}  // namespace

bool can_be_traced(const GoCommand& command) {
  const bool is_cached = command.value("count").empty() && !command.packages().empty();
  return command.names_go() && !is_cached &&
         std::ranges::none_of(k_clashing_flags, [&](const char* flag) { return command.is_on(flag); });
}

GoTracer go_tracer_for(Job& job) {
  if (job.trace_root.empty()) return {};
  const std::string folder = folder_for(job);
  try {
    if (!is_directory(folder + "/events")) prepare(job, GoCommand(job.command));
  } catch (const Error& error) {
    say(fmt::format("The tests are not traced: {}", error.what()));
    job.trace_root.clear();
    return {};
  }
  return {.flags = {"-overlay=" + folder + "/overlay.json"},
          .variables = {
              "SMART_TESTS_GO_EVENTS=" + folder + "/events",
              "SMART_TESTS_GO_FUNCTIONS=" + json_text(parse_json(read_text(folder + "/plan.json"))["functions"])}};
}

void write_go_trace_log(const Job& job) {
  if (job.trace_root.empty()) return;
  const std::string folder = folder_for(job);
  try {
    write_file(folder + "/trace.go.jsonl",
               go_trace_log(parse_json(read_text(folder + "/plan.json")), folder + "/events"));
  } catch (const Error& error) {
    warn(fmt::format("the traces are not recorded: {}", error.what()));
  }
}

}  // namespace smart_tests
