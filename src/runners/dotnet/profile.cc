#include <re2/re2.h>

#include <set>

#include "base/error.h"
#include "base/text.h"
#include "domain/runner_names.h"
#include "runners/listing.h"
#include "runners/selectors.h"

namespace smart_tests {
namespace {

// Reads the output of `dotnet test --list-tests`: a line "Test run for ASSEMBLY (FRAMEWORK)", a heading, and then the
// indented names.
Listing list_piped(SubsetContext& context) {
  constexpr std::string_view k_run = "Test run for ";
  Listing listing;
  const std::string text = read_piped_list(context);
  std::string_view assembly;
  bool listed = false;
  for (const auto line : lines_of(text)) {
    if (line.starts_with(k_run)) assembly = trim(line.substr(k_run.size(), line.rfind('(') - k_run.size()));
    listed |= !assembly.empty() || line.ends_with("available:");
    if (!listed || !line.starts_with("    ") || trim(line).empty()) continue;
    const auto method = before_first(trim(line), "(");
    if (!method.contains('.') || assembly.empty()) {
      throw Error(
          "'{}' lacks its class or assembly: list with --get-tests-from-previous-sessions, or from the files of "
          "`nunit3-console --explore`",
          trim(line));
    }
    // A filter knows the rows of an xUnit theory, `Method(name: value)`, only by their method.
    static const RE2 k_theory(R"([^(]*\(\w+: .*)");
    listing.candidates.push_back(
        dotnet_path(assembly, RE2::FullMatch(std::string(line), k_theory) ? method : trim(line)));
  }
  return listing;
}

// Escapes a name twice: with backslashes for the filter, and with percent signs for MSBuild, which reads it first.
std::string escaped(std::string_view name) {
  std::string text;
  for (const char letter : name) {
    if (std::string_view("\\()&|=!~").contains(letter)) text += '\\';
    text += std::string_view(",;%\" ").contains(letter) ? fmt::format("%{:02X}", static_cast<int>(letter))
                                                        : std::string(1, letter);
  }
  return text;
}

std::string format(Tests tests, Use use, SubsetContext& context) {
  std::vector<TestPath> named(tests.begin(), tests.end());
  if (use == Use::exclude) {
    // A filter cannot tell assemblies apart, so a name that one of them must run is not excluded.
    std::set<std::string> needed;
    for (const auto& other : others_than(tests, context)) needed.insert(dotnet_full_name(other));
    std::erase_if(named, [&](const TestPath& test) { return needed.contains(dotnet_full_name(test)); });
  }
  if (context.arguments.has("--bare")) return one_per_line(named, dotnet_full_name);
  if (named.empty() && use == Use::run) return fmt::format("FullyQualifiedName={}", k_no_such_test);
  return joined(named, use == Use::run ? "|" : "&", [&](const TestPath& test) {
    return (use == Use::run ? "FullyQualifiedName=" : "FullyQualifiedName!=") + escaped(dotnet_full_name(test));
  });
}

}  // namespace

Profile dotnet_profile() {
  Profile profile = nunit_profile();
  profile.name = "dotnet";
  profile.help = ".NET cases, from earlier sessions or `dotnet test --list-tests`, for --filter";
  profile.subset_options = {{"--bare", "", "Print only the names"}};
  profile.record_options = {{"--format", "KIND", ""}};
  profile.list = [from_files = profile.list](SubsetContext& context) {
    return context.inputs.empty() ? list_piped(context) : from_files(context);
  };
  profile.format = format;
  profile.needs_other_tests = true;
  return profile;
}

}  // namespace smart_tests
