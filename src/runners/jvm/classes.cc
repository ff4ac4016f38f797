#include "runners/jvm/classes.h"

#include <re2/re2.h>

#include <utility>

#include "base/error.h"
#include "base/glob.h"
#include "base/sorted.h"
#include "base/text.h"
#include "domain/file_names.h"
#include "system/files.h"

namespace smart_tests {
namespace {

// Returns the dotted names, the annotations and the punctuation that matters. Comments and string literals are skipped.
std::vector<std::string_view> tokens_of(std::string_view source) {
  static const RE2 k_token(
      R"((?s)//[^\n]*|/\*.*?\*/|""".*?"""|"(?:\\.|[^"\\\n])*"|'(?:\\.|[^'\\\n])+'|(@?[\w$\x80-\xff][\w$.\x80-\xff]*|::|[{}()]))",
      RE2::Latin1);
  if (source.starts_with("\xef\xbb\xbf")) source.remove_prefix(3);
  re2::StringPiece rest(std::to_address(source.begin()), source.size());
  std::vector<std::string_view> tokens;
  for (re2::StringPiece token; RE2::FindAndConsume(&rest, k_token, &token);) {
    if (!token.empty()) tokens.emplace_back(token.data(), token.size());
  }
  return tokens;
}

bool marks_a_test(std::string_view token) {
  const auto name = after_last(token.substr(1), ".");
  return token.starts_with('@') &&
         (name.ends_with("Test") ||
          contains(std::array{"TestFactory", "TestTemplate", "RunWith", "Suite", "Property", "Theory"}, name));
}

bool declares(std::string_view token) {
  return contains(std::array{"class", "interface", "object", "trait", "enum", "record"}, token);
}

// Collects the top-level classes of a file from its tokens.
class ClassReader {
 public:
  std::string package;
  std::vector<JvmClass> classes;

  void read(std::string_view previous, std::string_view token) {
    if (token == "{" || token == "(") ++depth_;
    if (token == "}" || token == ")") --depth_;
    if (token == "{") in_header_ &= depth_ > 1;
    if (depth_ == 0) {
      read_outside(previous, token);
    } else if (!classes.empty()) {
      classes.back().has_tests |= marks_a_test(token);
      classes.back().has_nested |= token == "class" && previous != "::";
    }
  }

 private:
  void read_outside(std::string_view previous, std::string_view token) {
    if (previous == "package") package += std::string(token) + ".";
    next_.is_abstract |= token == "abstract" || token == "interface" || token == "trait" || token == "annotation";
    next_.has_tests |= marks_a_test(token);
    if (declares(previous) && !declares(token)) {
      next_.name = token;
      classes.push_back(std::exchange(next_, {}));
      in_header_ = true;
    } else if (in_header_) {
      classes.back().parents.emplace_back(after_last(token, "."));
    }
  }

  int depth_ = 0;
  bool in_header_ = false;
  JvmClass next_;
};

// Returns the part of a file's path that lies below `root`, which may be a glob.
std::string path_below(const std::string& root, const std::string& file) {
  for (auto slash = file.find('/', 1); slash != std::string::npos; slash = file.find('/', slash + 1)) {
    if (file.substr(0, slash) == root || glob_matches(root, file.substr(0, slash))) return file.substr(slash + 1);
  }
  return file;
}

void inherit_tests(std::vector<JvmClass>& classes) {
  std::multimap<std::string_view, JvmClass*> children;
  std::vector<std::string_view> waiting{"TestCase", "Specification"};
  for (auto& each : classes) {
    for (const auto& parent : each.parents) children.emplace(parent, &each);
    if (each.has_tests) waiting.push_back(each.simple_name());
  }
  while (!waiting.empty()) {
    const auto [first, last] = children.equal_range(waiting.back());
    waiting.pop_back();
    for (auto child = first; child != last; ++child) {
      if (!std::exchange(child->second->has_tests, true)) waiting.push_back(child->second->simple_name());
    }
  }
}

}  // namespace

std::string_view JvmClass::simple_name() const {
  return after_last(name, ".");
}

bool is_jvm_source(std::string_view path) {
  return contains(std::array{"java", "kt", "groovy", "scala"}, after_last(path, "."));
}

std::vector<JvmClass> classes_in(std::string_view source, std::string_view path) {
  ClassReader reader;
  std::string_view previous;
  for (const auto token : tokens_of(source)) reader.read(std::exchange(previous, token), token);
  if (reader.classes.empty()) reader.classes.push_back({.name = module_name(base_name(path))});
  // A file without a package line takes its package from its folder, but in Kotlin and Scala the folder says nothing
  // about the package.
  const bool by_folder = reader.package.empty() && path.contains('/') &&
                         (path.ends_with(".java") || path.ends_with(".groovy") || !source.contains("class"));
  for (auto& each : reader.classes) {
    each.name.insert(0, by_folder ? replace_all(folder_of(path), "/", ".") + "." : reader.package);
    each.path = path;
  }
  return std::move(reader.classes);
}

std::vector<JvmClass> concrete_classes(const std::vector<std::string>& roots) {
  std::vector<JvmClass> classes;
  for (const auto& given : roots) {
    const std::string root = normal_path(given);
    const bool is_glob = root.find_first_of("*?") != std::string::npos;
    if (!is_glob && !root.empty() && !is_directory(root)) throw Error("{} is not a folder of test sources", given);
    for (const auto& file : is_glob ? expand_glob(root + "/**/*") : files_below(root)) {
      if (!is_jvm_source(file)) continue;
      for (auto& each : classes_in(read_bytes(open_for_reading(file).get(), file), path_below(root, file)))
        classes.emplace_back(std::move(each)).file = file;
    }
  }
  inherit_tests(classes);
  std::erase_if(classes, [](const JvmClass& each) { return each.is_abstract; });
  return classes;
}

}  // namespace smart_tests
