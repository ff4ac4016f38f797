#include "relevance/imports.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>

#include "base/sorted.h"
#include "base/text.h"
#include "domain/file_names.h"
#include "relevance/source_lines.h"

namespace smart_tests {
namespace {

using namespace std::string_view_literals;

// A name that more files have cannot be told by nearness either.
constexpr std::size_t k_most_namesakes = 32;
constexpr std::size_t k_longest_line = 1000;

// The text in quotes after each `keyword`, as in `require("a")`, `from 'a'` and `#include <a>`.
void add_quoted_after(std::string_view line, std::string_view keyword, std::vector<std::string>& imports) {
  for (auto at = line.find(keyword); at != std::string_view::npos; at = line.find(keyword, at + 1)) {
    const auto open = line.find_first_not_of(" (", at + keyword.size());
    const auto close = open != std::string_view::npos && "\"'<"sv.contains(line[open])
                           ? line.find_first_of("\"'>", open + 1)
                           : std::string_view::npos;
    if (close != std::string_view::npos) imports.emplace_back(line.substr(open + 1, close - open - 1));
  }
}

// The statement that starts at line `n`, which moves to its last line. Only imports are joined.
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
  for (const auto part : identifiers_of(module)) path.append(part).append("/");
  if (!path.empty()) path.pop_back();
  return path;
}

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

std::string_view without_extension(std::string_view path) {
  return path.substr(0, base_name(path).contains('.') ? path.rfind('.') : path.size());
}

}  // namespace

std::vector<std::string> imports_of(std::span<const std::string_view> lines) {
  std::vector<std::string> imports;
  for (std::size_t n = 0; n < lines.size(); ++n) {
    const std::string line = statement_at(lines, n);
    const std::size_t before = imports.size();
    const bool plugins = line.starts_with("pytest_plugins");
    // In Go a name for the package may come first.
    if (plugins || line.starts_with("import (") ||
        (line.starts_with("import ") && !line.contains(" from ") && line.contains(" \""))) {
      const std::string quoted = replace_all(line, "'", "\"");
      const auto parts = split(quoted, "\"");
      for (std::size_t part = 1; part < parts.size(); part += 2)
        imports.push_back(plugins ? path_of(parts[part]) : std::string(parts[part]));
    }
    for (const auto keyword :
         {"from"sv, "import"sv, "include"sv, "require"sv, "require_relative"sv, "require_once"sv, "@use"sv})
      add_quoted_after(line, keyword, imports);
    if (line.contains("<script")) add_quoted_after(line, "src=", imports);
    if (line.contains("<link")) add_quoted_after(line, "href=", imports);
    if (imports.size() == before) add_modules(line, imports);
  }
  std::erase(imports, "");
  sort_unique(imports);
  return imports;
}

ImportResolver::ImportResolver(std::span<const SourceFile> files) : files_(files) {
  by_tail_.reserve(4 * files.size());
  for (FileIndex file = 0; file < files.size(); ++file) {
    const auto add = [&](std::string_view tail) {
      for (; !tail.empty(); tail.remove_prefix(tail.contains('/') ? tail.find('/') + 1 : tail.size()))
        by_tail_[tail].push_back(file);
    };
    const std::string_view path = files[file].path;
    const auto bare = without_extension(path);
    add(bare);
    if (contains(std::array{"__init__"sv, "index"sv, "mod"sv}, base_name(bare))) add(folder_of(path));
  }
}

std::optional<FileIndex> ImportResolver::nearest(std::string_view tail, FileIndex importer) const {
  // TypeScript imports `a.ts` as `a.js`, and `a.service.ts` as `a.service`.
  auto found = by_tail_.find(tail);
  if (found == by_tail_.end()) found = by_tail_.find(without_extension(tail));
  if (found == by_tail_.end()) return std::nullopt;
  const std::string& from = files_[importer].path;
  const auto closeness = [&](FileIndex file) {
    const std::string& path = files_[file].path;
    return std::tuple(file != importer, path.ends_with(tail), is_source_file(path),
                      std::ranges::mismatch(path, from).in1 - path.begin(), -std::ssize(path));
  };
  if (found->second.size() > k_most_namesakes) return std::nullopt;
  return std::ranges::max(found->second, {}, closeness);
}

std::optional<FileIndex> ImportResolver::resolve(std::string_view import, FileIndex importer) const {
  const auto folder = folder_of(files_[importer].path);
  const std::string beside = normal_path(std::string(folder.empty() ? "." : folder).append("/").append(import));
  if (import.starts_with('.')) return nearest(beside.empty() ? "index" : beside, importer);
  if (import.starts_with('/') || import.starts_with("$lib")) return nearest(import.substr(1), importer);
  if (const auto found = nearest(import, importer)) return found;
  if (const auto found = nearest(beside, importer)) return found;
  if (!import.contains('/')) return std::nullopt;
  // A package of the same monorepo, such as @acme/ui.
  if (const auto parts = split(import, "/"); import.starts_with('@') && parts[0].size() > 1) {
    const auto inner = import.substr(parts[0].size() + 1 + parts[1].size());
    for (const auto& tail : {fmt::format("{}/src{}", parts[1], inner), fmt::format("packages/{}{}", parts[1], inner),
                             fmt::format("libs/{}{}", parts[1], inner)}) {
      if (const auto found = nearest(tail, importer)) return found;
    }
  }
  // The last part may be a name inside the file, and the first an alias for a folder, such as `@` or `crate`.
  const auto below = import.substr(import.find('/') + 1);
  const bool aliased = below.contains('/') || contains(std::array{"@"sv, "~"sv, "crate"sv}, before_first(import, "/"));
  if (const auto found = aliased ? nearest(below, importer) : std::nullopt) return found;
  const auto holder = folder_of(import.starts_with("crate/") ? below : import);
  return holder.contains('/') || import.starts_with("crate/") ? nearest(holder, importer) : std::nullopt;
}

}  // namespace smart_tests
