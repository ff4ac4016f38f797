#include "evidence/harmless_edits.h"

#include <re2/re2.h>
#include <toml++/toml.h>

#include <nlohmann/json.hpp>

#include "base/error.h"
#include "base/sorted.h"
#include "base/text.h"
#include "domain/file_names.h"
#include "domain/json.h"

// Each `essence_of` function gives what is left of a file without the parts that no test depends on.

namespace smart_tests {
namespace {

constexpr auto k_descriptions = std::to_array<std::string_view>(
    {"author", "authors", "bugs", "categories", "classifiers", "contributors", "description", "documentation",
     "funding", "homepage", "keywords", "license", "maintainers", "readme", "repository", "urls", "version"});
constexpr auto k_javascript_tools =
    std::to_array<std::string_view>({"commitlint", "eslintConfig", "husky", "lint-staged", "prettier"});
constexpr auto k_python_tools =
    std::to_array<std::string_view>({"bandit", "black", "bumpversion", "codespell", "commitizen", "flake8", "isort",
                                     "mypy", "pycodestyle", "pydocstyle", "pylint", "pyright", "ruff", "towncrier"});

// Plugins such as pytest-mypy make tests of a linter's findings.
bool is_idle_python_tool(std::string_view tool, std::string_view text) {
  return contains(k_python_tools, tool) && !text.contains(fmt::format("pytest-{}", tool)) &&
         !text.contains(fmt::format("--{}", tool));
}

Json essence_of_package(std::string_view text) {
  Json package = parse_json(text);
  if (!package.is_object()) return package;
  for (const auto key : k_descriptions) package.erase(std::string(key));
  for (const auto key : k_javascript_tools) package.erase(std::string(key));
  // A lock file repeats the description of the project as that of the package "".
  if (const Json::json_pointer own("/packages/"); package.contains(own) && package[own].is_object()) {
    for (const auto key : k_descriptions) package[own].erase(std::string(key));
  }
  return package;
}

// A lock file gives the project's own packages no source, or one in the checkout.
void drop_own_versions(toml::array& packages) {
  for (auto& each : packages) {
    toml::table* package = each.as_table();
    if (package == nullptr) continue;
    const auto source = (*package)["source"];
    if (!source || source["editable"] || source["virtual"]) package->erase("version");
  }
}

toml::table essence_of_toml(std::string_view text) {
  toml::table file = toml::parse(text);
  for (const char* path : {"project", "tool.poetry", "package", "workspace.package"}) {
    toml::table* project = file.at_path(path).as_table();
    if (project == nullptr) continue;
    for (const auto key : k_descriptions) project->erase(key);
  }
  if (toml::table* tools = file["tool"].as_table()) {
    for (const auto tool : k_python_tools) {
      if (is_idle_python_tool(tool, text)) tools->erase(tool);
    }
    if (tools->empty()) file.erase("tool");
  }
  if (toml::array* packages = file["package"].as_array()) drop_own_versions(*packages);
  return file;
}

std::vector<std::string_view> essence_of_ini(std::string_view text) {
  static const RE2 k_section(R"(\[(?:tool:)?(\w+).*\]\s*)");
  static const RE2 k_version(R"(version\s*[=:]\s*v?\d[\w.+-]*\s*)");
  std::vector<std::string_view> lines;
  std::string section;
  for (const auto line : lines_of(text)) {
    RE2::FullMatch(line, k_section, &section);
    const bool is_remark = trim(line).empty() || line.starts_with('#') || line.starts_with(';');
    if (!is_remark && !is_idle_python_tool(section, text) &&
        (section != "metadata" || !RE2::FullMatch(line, k_version)))
      lines.push_back(line);
  }
  return lines;
}

// A script is not parsed. Only the first place at which `own_version` matches is taken out.
std::string essence_of_script(std::string_view text, const RE2& own_version) {
  std::string script(text);
  RE2::Replace(&script, own_version, R"(\1)");
  return script;
}

}  // namespace

bool is_harmless_edit(std::string_view path, std::string_view before, std::string_view after) try {
  static const RE2 k_python(R"((?s)(\bsetup\(.*?[\s(,]version\s*=\s*["'])\d[\w.+-]*)", RE2::Latin1);
  static const RE2 k_gradle(R"((?m)(^version\s*=?\s*["'])\d[\w.+-]*)", RE2::Latin1);
  static const RE2 k_cmake(R"((?im)(^project\s*\([^)]*\sVERSION\s+"?)[\d.]+)", RE2::Latin1);
  static const RE2 k_dotnet(R"((<PropertyGroup>(?:\s*<\w+>[^<]*</\w+>)*?\s*<Version(?:Prefix)?>)\d[\w.+-]*)",
                            RE2::Latin1);
  const auto name = base_name(path);
  const auto is_same = [&](const auto& essence_of, const auto&... more) {
    return !before.empty() && !after.empty() && essence_of(before, more...) == essence_of(after, more...);
  };
  if (name == "package.json" || name == "package-lock.json" || name == "npm-shrinkwrap.json")
    return is_same(essence_of_package);
  if (name == "pyproject.toml" || name == "uv.lock" || name == "Cargo.toml" || name == "Cargo.lock")
    return is_same(essence_of_toml);
  if (name == "setup.cfg" || name == "tox.ini") return is_same(essence_of_ini);
  if (name == "setup.py") return is_same(essence_of_script, k_python);
  if (name == "build.gradle" || name == "build.gradle.kts") return is_same(essence_of_script, k_gradle);
  if (name == "CMakeLists.txt") return is_same(essence_of_script, k_cmake);
  return name.ends_with(".csproj") && is_same(essence_of_script, k_dotnet);
} catch (const toml::parse_error&) {
  return false;
} catch (const Error&) {
  return false;
}

}  // namespace smart_tests
