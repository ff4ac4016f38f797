#include "evidence/harmless_edits.h"

#include <gmock/gmock.h>

#include "base/text.h"
#include "domain/change.h"

namespace smart_tests {
namespace {

// The file has a "1" before the edit and a "2" after it, in place of one of its marks. The other marks stay "1".
struct Sample {
  std::string path;
  std::string text;  // An edit at `@` is harmless, and one at `%` is not.
};

TEST(HarmlessEdits, OnlyVersionsDescriptionsAndLintersAreHarmless) {
  const std::vector<Sample> samples{
      {"web/package.json", R"({"version": "@.0", "prettier": {"tabWidth": @}, "dependencies": {"a": "%"},
                               "scripts": {"test": "jest -w%"}, "engines": {"version": "%"}})"},
      {"package-lock.json", R"({"version": "@", "packages": {"": {"version": "@", "dependencies": {"a": "%"}},
                                                             "node_modules/a": {"version": "%"}}})"},
      {"pyproject.toml",
       "# @\n[project]\nversion = '@'\ndependencies = ['a>%']\n[tool.ruff.lint]\nselect = ['E@']\n"
       "[tool.pytest.ini_options]\naddopts = '-n% --mypy'\n[tool.mypy]\nverbosity = %\n"},
      {"uv.lock",
       "version = %\n[[package]]\nversion = '@'\nsource = {editable = '.'}\n"
       "[[package]]\nversion = '%'\nsource = {registry = 'r'}\n"},
      {"Cargo.toml", "[package]\nversion = '@'\nedition = '202%'\n[dependencies.a]\nversion = '%'\n"},
      {"Cargo.lock", "[[package]]\nversion = '@'\n[[package]]\nversion = '%'\nsource = 'registry'\n"},
      {"setup.cfg", "[metadata]\r\nversion = @.0\r\n[flake8]\r\nignore = E@\r\n[tool:pytest]\r\nversion = %\r\n"},
      {"setup.py", "tax(version='%')\nsetup(name='a',\n  version='@.0', install_requires=['a>%'])\n"},
      {"build.gradle", "plugins {\n  id 'a'\n  version '%'\n}\nversion = '@.0'\n"},
      {"CMakeLists.txt", "cmake_minimum_required(VERSION 3.%)\nproject(a VERSION @.0)\nfind_package(b VERSION %)\n"},
      {"A.csproj",
       "<PackageReference><Version>%</Version></PackageReference>\n"
       "<PropertyGroup>\n <Target>%</Target>\n <Version>@.0</Version></PropertyGroup>"},
      {"go.mod", "go 1.2%\n"}};
  for (const auto& [path, text] : samples) {
    const std::string before = replace_all(replace_all(text, "@", "1"), "%", "1");
    for (auto at = text.find_first_of("@%"); at != std::string::npos; at = text.find_first_of("@%", at + 1)) {
      std::string after = before;
      after[at] = '2';
      EXPECT_EQ(is_harmless_edit(path, before, after), text[at] == '@') << after;
    }
  }
}

TEST(HarmlessEdits, AFileThatIsNewGoneOrBrokenIsNotHarmless) {
  EXPECT_FALSE(is_harmless_edit("pyproject.toml", "", "[tool.ruff]\n"));
  EXPECT_FALSE(is_harmless_edit("setup.cfg", "[flake8]\n", ""));
  EXPECT_FALSE(is_harmless_edit("pyproject.toml", "[project]\nversion = '1'", "[project]\nversion = '2"));
  EXPECT_FALSE(is_harmless_edit("package.json", R"({"version": "1"})", R"({"version": "2",})"));
  EXPECT_FALSE(is_harmless_edit("package.json", std::string(100'000, '['), std::string(100'000, '[')));
}

TEST(HarmlessEdits, AnEditStaysHarmlessOnlyIfEveryViewOfItSaysSo) {
  const Change one{.paths = {"a", "b", "c"}, .harmless = {"a", "b", "c"}};
  const Change other{.paths = {"b", "c", "d"}, .harmless = {"c", "d"}};
  for (auto [merged, second] : {std::pair(one, other), std::pair(other, one)}) {
    merged.merge(second);
    EXPECT_THAT(merged.paths_that_matter(), testing::ElementsAre("b"));
  }
}

}  // namespace
}  // namespace smart_tests
