#include "domain/runner_names.h"

#include "base/text.h"
#include "domain/file_names.h"

namespace smart_tests {
namespace {

// Splits the name at the dots that are not inside arguments.
std::vector<std::string_view> dotted_parts(std::string_view name) {
  std::vector<std::string_view> parts;
  int depth = 0;
  bool quoted = false;
  std::size_t start = 0;
  for (std::size_t at = 0; at < name.size(); ++at) {
    const char letter = name[at];
    if (letter == '\\' && quoted) ++at;
    if (letter == '"') quoted = !quoted;
    if (quoted) continue;
    if (letter == '(' || letter == '<') ++depth;
    if (letter == ')' || letter == '>') --depth;
    if (letter != '.' || depth != 0) continue;
    parts.push_back(name.substr(start, at - start));
    start = at + 1;
  }
  parts.push_back(name.substr(start));
  return parts;
}

}  // namespace

TestPath pytest_path(std::string_view file, std::string_view id) {
  TestPath path = TestPath::of_file(file);
  if (!id.contains("::")) return path;
  const auto names = id.substr(id.find("::") + 2);
  const auto last = before_first(names, "[").rfind("::");
  if (last == std::string_view::npos) return path.add("class", module_name(file)).add("testcase", names);
  return path.add("class", module_name(file) + "." + replace_all(names.substr(0, last), "::", "."))
      .add("testcase", names.substr(last + 2));
}

TestPath dotnet_path(std::string_view assembly, std::string_view full_name, std::string_view own_name) {
  if (!full_name.ends_with(own_name)) own_name = "";
  auto parts = dotted_parts(full_name.substr(0, full_name.size() - own_name.size()));
  const std::string name = std::string(parts.back()).append(own_name);
  parts.pop_back();
  TestPath path = TestPath().add("Assembly", base_name(normal_path(assembly)));
  for (const auto part : parts) path.add("TestSuite", part);
  if (name.ends_with(')') && name.contains('(')) path.add("ParameterizedMethod", before_first(name, "("));
  return path.add("TestCase", name);
}

std::string dotnet_full_name(const TestPath& test) {
  std::vector<std::string> names;
  for (auto& component : test.components()) {
    if (component["type"] != "Assembly" && component["type"] != "ParameterizedMethod")
      names.push_back(component["name"]);
  }
  return join(names, ".");
}

}  // namespace smart_tests
