#include "server/vendor_spelling.h"

#include <algorithm>

#include "base/error.h"
#include "base/sorted.h"
#include "base/text.h"
#include "domain/file_finder.h"
#include "domain/file_names.h"
#include "domain/granularity.h"

namespace smart_tests {
namespace {

using Components = std::vector<TestPath::Component>;

Components without_file(const TestPath& path) {
  auto components = path.components();
  std::erase_if(components, [](TestPath::Component& component) { return component["type"] == "file"; });
  return components;
}

TestPath in_file(std::string_view file, const TestPath& path) {
  auto components = without_file(path);
  components.insert(components.begin(), {{"type", "file"}, {"name", std::string(file)}});
  return TestPath::from_components(components);
}

// `tests.test_a.TestCart` is in tests/test_a.py.
std::string python_file_of(std::string_view name) {
  while (name.contains('.') &&
         std::isupper(static_cast<unsigned char>((std::string(after_last(name, ".")) + " ").front())) != 0)
    name = name.substr(0, name.rfind('.'));
  return replace_all(name, ".", "/") + ".py";
}

class Respeller {
 public:
  Respeller(std::string_view runner, std::span<const TestPath> candidates)
      : runner_(runner), candidates_(candidates), files_("", {[this] { return candidate_files(); }}) {}

  void respell(CaseResult& result) {
    if (candidate_of(candidates_, result.path) != nullptr) return;
    const std::string file = result.path.file();
    const std::string holder = result.path.name_of("class");
    if (contains(std::array{"adb", "ant", "googletest", "gradle", "maven"}, runner_)) {
      const auto outer = runner_ == "adb" ? holder : before_first(holder, "$");
      result.source = normal_path(file);
      result.variant = holder.substr(outer.size());
      result.path = TestPath().add("class", outer).add("testcase", result.path.name_of("testcase"));
      if (result.path.empty()) result.path.add("testcase", "(unnamed)");
    } else if (auto found = among_candidates(result.path, file, holder)) {
      result.path = std::move(*found);
    } else if (runner_ == "pytest" && file.empty() && !holder.empty()) {
      result.path = in_file(python_file_of(holder), result.path);
    } else if (!file.empty()) {
      result.path = in_file(normal_path(file), result.path);
    }
  }

 private:
  [[nodiscard]] std::vector<std::string> candidate_files() const {
    std::vector<std::string> files;
    for (const auto& test : candidates_) files.push_back(test.file());
    return files;
  }

  std::optional<TestPath> among_candidates(const TestPath& path, const std::string& file, const std::string& holder) {
    std::vector<TestPath> guesses;
    // For an inherited test, only the class leads to the right file.
    if (const auto& location = files_.find_class(holder)) {
      const std::string module = module_name(location->file);
      for (const auto inner : {std::string_view(location->inner), after_last(location->inner, "."), std::string_view()})
        guesses.push_back(TestPath::of_file(location->file)
                              .add("class", inner.empty() ? module : fmt::format("{}.{}", module, inner))
                              .add("testcase", path.name_of("testcase")));
    }
    if (const auto& found = files_.find_file(file))
      guesses.insert(runner_ == "pytest" ? guesses.end() : guesses.begin(), in_file(*found, path));
    const auto right = std::ranges::find_if(
        guesses, [&](const TestPath& guess) { return candidate_of(candidates_, guess) != nullptr; });
    return right != guesses.end() ? std::optional(*right) : std::nullopt;
  }

  std::string_view runner_;
  std::span<const TestPath> candidates_;
  FileFinder files_;
};

}  // namespace

void respell_results(std::span<CaseResult> results, std::string_view runner, std::span<const TestPath> candidates) {
  Respeller respeller(runner, candidates);
  for (auto& result : results) respeller.respell(result);
}

}  // namespace smart_tests
