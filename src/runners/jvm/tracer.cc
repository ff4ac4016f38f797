#include "runners/jvm/tracer.h"

#include "base/error.h"
#include "base/sorted.h"
#include "base/text.h"
#include "runners/command_lines.h"
#include "runners/jvm/agent_log.h"
#include "runners/jvm/roots.h"
#include "runners/jvm/source_index.h"
#include "runners/plugins.h"
#include "system/console.h"
#include "system/environment.h"
#include "system/files.h"

namespace smart_tests {
namespace {

constexpr const char* k_manifest =
    "Premain-Class: java.smarttests.TraceAgent\nBoot-Class-Path: agent.jar\nCan-Retransform-Classes: true\n";

// Quarkus and Arquillian start the application once for many classes, or in another JVM. Test distribution runs tests
// on machines that do not have the agent.
constexpr const char* k_untraceable = R"(io\.quarkus|arquillian|testDistribution|<distribution>\s*<enabled>)";

std::string agent_folder(const Job& job) {
  return job.scratch.path() + "/jvm-agent";
}

// The tools run for a moment only, so the optimising compiler would cost more than it saves.
Words jdk_tool(const std::string& name) {
  const std::string in_home = environment("JAVA_HOME") + "/bin/" + name;
  return {is_file(in_home) ? in_home : name, "-J-XX:TieredStopAtLevel=1", "-J-XX:+UseSerialGC"};
}

// See TraceAgent.java for why.
void mark_as_java_6(const std::string& class_file) {
  constexpr std::size_t k_major_version = 7;
  std::string bytes = bytes_if_any(class_file);
  if (bytes.size() <= k_major_version) throw Error("javac has not written {}", class_file);
  bytes[k_major_version] = 50;
  write_file(class_file, bytes);
}

void build_agent(const Job& job, const std::string& folder) {
  const std::string classes = folder + "/classes";
  write_file(folder + "/settings", job.trace_root + "\n" + SourceIndex(job.names.spelling.workspace()).packages());
  write_file(classes + "/manifest", k_manifest);
  // The tests may run on an older JVM than the build does. The user's CLASSPATH is kept out.
  Words compile = jdk_tool("javac");
  append(compile, {"-source", "8", "-target", "8", "-proc:none", "-nowarn", "-cp", classes, "-d", classes});
  for (const auto& [name, text] : plugins()) {
    if (name.ends_with(".java")) write_file(compile.emplace_back(fmt::format("{}/{}", folder, name)), text);
  }
  job.output_of(compile);
  mark_as_java_6(classes + "/java/smarttests/TraceAgent.class");
  job.output_of(with(jdk_tool("jar"), {"cf0m", folder + "/agent.jar", classes + "/manifest", "-C", classes, "java"}));
}

}  // namespace

std::string jvm_agent_option(const Job& job, const TestsToRun& tests_to_run) {
  const std::string folder = agent_folder(job);
  // Surefire splits the option as a shell would, and the JVM ends the jar's path at a `=`.
  if (job.trace_root.empty() || tests_to_run.is_quarantine || folder.find_first_of(" \t\"'=") != std::string::npos ||
      build_mentions(job, k_untraceable))
    return "";
  try {
    if (!is_directory(folder)) build_agent(job, folder);
  } catch (const Error& error) {
    say(fmt::format("The tests are not traced, since the agent cannot be built: {}", error.what()));
    return "";
  }
  return is_file(folder + "/agent.jar") ? fmt::format("-javaagent:{0}/agent.jar={0}", folder) : "";
}

void write_jvm_traces(const Job& job) {
  const auto logs = expand_glob(agent_folder(job) + "/agent.*.log");
  if (job.trace_root.empty() || logs.empty()) return;
  const std::string traces = agent_folder(job) + "/trace.jvm.jsonl";
  try {
    // What an earlier call has left here must not outlive a failure now.
    write_file(traces, "");
    SourceIndex sources(job.names.spelling.workspace());
    write_file(traces, trace_log_from(logs, job.trace_root, sources));
  } catch (const Error& error) {
    warn(fmt::format("the traces are not recorded: {}", error.what()));
  }
}

}  // namespace smart_tests
