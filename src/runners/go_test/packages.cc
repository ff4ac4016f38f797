#include "runners/go_test/packages.h"

#include <re2/re2.h>

#include <map>

#include "base/digest.h"
#include "base/sorted.h"
#include "base/text.h"
#include "reports/json_fields.h"
#include "runners/command_lines.h"
#include "system/files.h"

namespace smart_tests {
namespace {

// Go prints one indented object after another.
Json objects_in(const std::string& output) {
  return parse_json("[" + replace_all(output, "\n}\n{", "\n},{") + "]");
}

std::string digest_of_test_main(const Json& package) {
  Digest digest;
  for (const auto& name : with(texts_in(package, "TestGoFiles"), texts_in(package, "XTestGoFiles"))) {
    const std::string text = read_text(text_in(package, "Dir") + "/" + name);
    if (text.contains("TestMain")) digest.add(text);
  }
  return digest.hex();
}

Words tests_in(std::string_view generated_main) {
  static const RE2 k_entry(R"re(\n\t\{"((?:Test|Example|Fuzz)[^"]*)", _x?test\.)re");
  if (!generated_main.contains("var tests = []testing.InternalTest{")) throw Error("it is no main file of tests");
  Words tests;
  re2::StringPiece rest(generated_main.data(), generated_main.size());
  for (std::string name; RE2::FindAndConsume(&rest, k_entry, &name);) tests.push_back(name);
  return tests;
}

}  // namespace

Json go_list(const Job& job, const GoCommand& command, std::string_view fields, const Words& flags) {
  Words words = with(command.program(), {"list"});
  append(words, command.words_of({"C",          "asan",    "asmflags",      "buildmode", "buildvcs",   "compiler",
                                  "gccgoflags", "gcflags", "installsuffix", "ldflags",   "linkshared", "mod",
                                  "modcacherw", "modfile", "msan",          "overlay",   "p",          "pgo",
                                  "pkgdir",     "race",    "tags",          "toolexec",  "trimpath"}));
  // Naming the fields keeps Go from working out the costly ones.
  append(words, with({"-test", fmt::format("-json={}", fields)}, flags));
  return objects_in(job.output_of(with(words, command.packages())));
}

std::vector<ListedPackage> go_packages(const Job& job, const GoCommand& command, bool must_compile) {
  const Json listed = go_list(job, command, "ImportPath,Dir,ForTest,GoFiles,TestGoFiles,XTestGoFiles",
                              must_compile ? Words{"-export"} : Words());
  std::map<std::string, std::string> mains;
  std::vector<const Json*> named;
  for (const auto& each : listed) {
    const Words files = texts_in(each, "GoFiles");
    if (files.size() == 1 && files.front().starts_with('/')) {
      mains[text_in(each, "ImportPath")] = files.front();
    } else if (!each.contains("ForTest")) {
      named.push_back(&each);
    }
  }
  std::vector<ListedPackage> packages;
  for (const Json* each : named) {
    ListedPackage& package = packages.emplace_back(ListedPackage{.import_path = text_in(*each, "ImportPath")});
    if (!each->contains("TestGoFiles") && !each->contains("XTestGoFiles")) continue;
    const std::string generated_main = read_text(mains[package.import_path + ".test"]);
    package.tests = tests_in(generated_main);
    if (generated_main.contains("test.TestMain(m)")) package.test_main = digest_of_test_main(*each);
  }
  return packages;
}

}  // namespace smart_tests
