#include "evidence/imports.h"

#include <algorithm>
#include <array>

#include "base/sorted.h"
#include "base/text.h"
#include "evidence/file_kinds.h"
#include "evidence/source_lines.h"

namespace smart_tests {
namespace {

using namespace std::string_view_literals;

constexpr std::size_t k_longest_line = 1000;

// Adds each quoted text that follows a keyword, as in `require("a")`, `from 'a'` and `#include <a>`.
void add_quoted_imports(std::string_view line, std::vector<std::string>& imports) {
  static constexpr std::array k_keywords{"from"sv,         "import"sv, "include"sv, "require"sv, "require_relative"sv,
                                         "require_once"sv, "@use"sv};
  for (std::size_t open = 0; open < line.size(); ++open) {
    if (line[open] != '"' && line[open] != '\'' && line[open] != '<') continue;
    auto before = line.substr(0, open);
    while (before.ends_with(' ') || before.ends_with('(')) before.remove_suffix(1);
    const bool is_import = ends_with_any(before, k_keywords) ||
                           (before.ends_with("src=") && line.contains("<script")) ||
                           (before.ends_with("href=") && line.contains("<link"));
    const auto close = is_import ? line.find_first_of("\"'>", open + 1) : std::string_view::npos;
    if (close != std::string_view::npos) imports.emplace_back(line.substr(open + 1, close - open - 1));
  }
}

// The statement that starts at line `n`. An import that spans lines is joined, and `n` is moved to its last line.
std::string statement_at(std::span<const std::string_view> lines, std::size_t& n) {
  std::string text(trim(lines[n].substr(0, k_longest_line)));
  const bool is_list = (text.starts_with("from ") && text.contains(" import ")) || text.starts_with("pytest_plugins") ||
                       text.starts_with("import (");
  if (!is_list && n + 1 < lines.size() && (text.ends_with("import(") || text.ends_with("require(")))
    text += trim(lines[++n].substr(0, k_longest_line));
  const bool bracketed = is_list && text.find_first_of("([") != std::string::npos;
  const auto code_of = [](std::string_view line) {
    return trim(before_first(before_first(line.substr(0, k_longest_line), "#"), " //"));
  };
  if (is_list) text = std::string(code_of(text));
  for (bool open = bracketed ? text.find_first_of(")]") == std::string::npos : is_list && text.ends_with('\\');
       open && n + 1 < lines.size();) {
    const auto more = code_of(lines[++n]);
    text.append(" ").append(more);
    open = bracketed ? more.find_first_of(")]") == std::string_view::npos : more.ends_with('\\');
  }
  return text;
}

// `a.b`, `a::b` and `a\b` give `a/b`. Python's `..a` gives `./../a`.
std::string path_of(std::string_view module) {
  std::string path;
  for (; module.starts_with('.'); module.remove_prefix(1)) path += path.empty() ? "./" : "../";
  for_each_identifier(module, [&](std::string_view part) { path.append(part).append("/"); });
  if (!path.empty()) path.pop_back();
  return path;
}

// Adds the imports that are written without quotes, as in Python, Java, Rust and PHP. In `from a import b`, the name
// `b` may be a module too.
void add_modules(std::string_view line, std::vector<std::string>& imports) {
  if (line.starts_with("from ") && line.contains(" import ")) {
    const std::string module = path_of(trim(before_first(line.substr(5), " import ")));
    imports.push_back(module);
    for (const auto name : split(after_last(line, " import "), ","))
      imports.push_back(module + "/" + path_of(before_first(name, " as ")));
    return;
  }
  for (const auto keyword : {"import static "sv, "import "sv, "use "sv, "pub use "sv, "mod "sv, "pub mod "sv}) {
    if (!line.starts_with(keyword)) continue;
    for (const auto module : split(before_first(line.substr(keyword.size()), "{"), ","))
      imports.push_back(path_of(before_first(trim(module), " ")));
    return;
  }
}

// Calls `take` with each text between a pair of quotes.
void for_each_quoted(std::string_view line, const auto& take) {
  for (auto open = line.find_first_of("\"'`"); open != std::string_view::npos;) {
    const auto close = line.find(line[open], open + 1);
    if (close == std::string_view::npos) return;
    take(line.substr(open + 1, close - open - 1));
    open = line.find_first_of("\"'`", close + 1);
  }
}

void add_documents(std::string_view line, std::vector<std::string>& imports) {
  if (!line.contains(".md") && !line.contains(".rst") && !line.contains(".adoc")) return;
  for_each_quoted(line.substr(0, k_longest_line), [&](std::string_view text) {
    if (is_document(text)) imports.emplace_back(text);
  });
}

// Adds the value of each set-up key in line `n`. A list may go on over the lines after it.
void add_set_up_files(std::span<const std::string_view> lines, std::size_t n, std::vector<std::string>& imports) {
  constexpr std::size_t k_longest_list = 50;
  const auto line = lines[n].substr(0, k_longest_line);
  for (auto colon = line.find(':'); colon != std::string_view::npos; colon = line.find(':', colon + 1)) {
    const auto key = line.substr(0, line.substr(0, colon).find_last_not_of("\"'") + 1);
    if (!ends_with_any(key, k_set_up_keys)) continue;
    std::string value(trim(line.substr(colon + 1)));
    for (auto next = n + 1; (value.empty() || (value.starts_with('[') && !value.contains(']'))) &&
                            next < std::min(lines.size(), n + k_longest_list);
         ++next)
      value += trim(lines[next].substr(0, k_longest_line));
    for_each_quoted(before_first(value, value.starts_with('[') ? "]" : "}"),
                    [&](std::string_view file) { imports.push_back(set_up_import(file)); });
  }
}

// A cheap test that rules out most lines before they are copied and searched.
bool may_import(std::string_view line) {
  const auto text = trim(line);
  return !text.empty() &&
         (text.ends_with('(') || text.starts_with("from ") || text.starts_with("import ") || text.starts_with("use ") ||
          text.starts_with("pub ") || text.starts_with("mod ") || text.starts_with("pytest_plugins") ||
          text.contains('"') || text.contains('\'') || text.contains('<'));
}

}  // namespace

std::string set_up_import(std::string_view value) {
  return replace_all(value, "<rootDir>/", "./");
}

std::vector<std::string> imports_of(std::span<const std::string_view> lines) {
  std::vector<std::string> imports;
  for (std::size_t n = 0; n < lines.size(); ++n) {
    add_set_up_files(lines, n, imports);
    if (!may_import(lines[n])) continue;
    add_documents(lines[n], imports);
    const std::string line = statement_at(lines, n);
    const std::size_t before = imports.size();
    const bool plugins = line.starts_with("pytest_plugins");
    // These take every quoted text, since a Go import may put an alias before the path.
    if (plugins || line.starts_with("import (") ||
        (line.starts_with("import ") && !line.contains(" from ") && line.contains(" \""))) {
      const std::string quoted = replace_all(line, "'", "\"");
      const auto parts = split(quoted, "\"");
      for (std::size_t part = 1; part < parts.size(); part += 2)
        imports.push_back(plugins ? path_of(parts[part]) : std::string(parts[part]));
    }
    add_quoted_imports(line, imports);
    if (imports.size() == before) add_modules(line, imports);
  }
  std::erase(imports, "");
  sort_unique(imports);
  return imports;
}

}  // namespace smart_tests
