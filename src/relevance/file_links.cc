#include "relevance/file_links.h"

#include <re2/re2.h>

#include <algorithm>
#include <deque>
#include <set>
#include <unordered_map>

#include "base/sorted.h"
#include "base/string_map.h"
#include "base/text.h"
#include "domain/file_names.h"
#include "relevance/signals.h"
#include "relevance/source_lines.h"
#include "relevance/web_routes.h"

namespace smart_tests {
namespace {

std::string_view extension_of(std::string_view path) {
  return base_name(path).contains('.') ? after_last(path, ".") : "";
}

std::string_view stem_of(std::string_view path) {
  return before_first(base_name(path), ".");
}

bool is_among(std::string_view path, std::string_view spaced_extensions) {
  return spaced_extensions.contains(" " + std::string(extension_of(path)) + " ");
}

// These use a class of their own package, or one that is loaded on demand, with no import.
bool goes_by_names(std::string_view path) {
  return is_among(path, " cs ex exs fs groovy java kt php rb scala swift vb ");
}

bool is_auto_imported(const std::string& path) {
  static const RE2 k_nuxt(R"((^|/)(components/.*\.vue|(composables|utils)/[^/]*\.[jt]s)$)");
  return RE2::PartialMatch(path, k_nuxt);
}

// The folder for whose tests a runner loads this file.
std::optional<std::string> set_up_by(const std::string& path) {
  static const RE2 k_set_up(
      R"((?:(.*?)/)??(?:conftest\.py|(?:(?:playwright|cypress|jest|vitest)\.config|[\w-]+\.setup|setupTests|global-setup|support/(?:e2e|index|commands))\.[cm]?[jt]sx?))");
  std::string folder;
  const bool may_be = path.contains("conf") || path.contains("setup") || path.contains("support/");
  return may_be && RE2::FullMatch(path, k_set_up, &folder) ? std::optional(folder) : std::nullopt;
}

class Linker {
 public:
  explicit Linker(std::span<const SourceFile> files) : files_(files), resolver_(files) {
    for (FileIndex file = 0; file < files.size(); ++file) {
      const std::string& path = files[file].path;
      if (goes_by_names(path) || is_auto_imported(path)) add_names(file);
      if (is_among(path, " c cc cpp cxx m mm ") && !is_named_as_test(path))
        implementations_[std::string(stem_of(path))].push_back(file);
      is_nuxt_ |= base_name(path).starts_with("nuxt.config.");
      if (const auto folder = set_up_by(path)) set_ups_[*folder].push_back(file);
      if (!path.ends_with('/')) continue;
      // An import names a package by its module's path, which ends in the folder's.
      for (std::string_view tail = path; !tail.empty(); tail.remove_prefix(tail.find('/') + 1))
        packages_[std::string(tail)].push_back(file);
    }
  }

  [[nodiscard]] std::vector<FileIndex> uses_of(FileIndex user) const {
    const std::string& path = files_[user].path;
    std::vector<FileIndex> used;
    if (path.ends_with('/')) return members_of(user);
    if (path.ends_with(".go")) return packages_of(user);
    for (const auto& import : files_[user].summary->imports) {
      if (const auto file = resolver_.resolve(import, user); file && !is_false_friend(import, user, *file))
        used.push_back(*file);
    }
    if (goes_by_names(path) || path.ends_with(".vue") || (is_nuxt_ && is_auto_imported(path))) add_named(user, used);
    if (goes_by_names(path)) add_implementers(path, used);
    if (const auto found = is_among(path, " h hh hpp ") ? implementations_.find(stem_of(path)) : implementations_.end();
        found != implementations_.end())
      append(used, found->second);
    for (std::string_view folder = path; files_[user].is_test && !folder.empty();) {
      folder = folder_of(folder);
      const auto found = set_ups_.find(folder);
      for (const FileIndex file : found != set_ups_.end() ? found->second : std::vector<FileIndex>()) {
        if (files_[file].path.ends_with(".py") == path.ends_with(".py")) used.push_back(file);
      }
    }
    return used;
  }

 private:
  void add_if_present(const std::string& path, std::vector<FileIndex>& used) const {
    if (const auto index = index_in(files_, path); index < files_.size()) used.push_back(static_cast<FileIndex>(index));
  }

  // Python's `import json` is not a json.py inside some package.
  [[nodiscard]] bool is_false_friend(const std::string& import, FileIndex user, FileIndex file) const {
    const std::string& path = files_[file].path;
    return !import.contains('/') && base_name(path) == import + ".py" &&
           folder_of(path) != folder_of(files_[user].path) && path.contains('/') &&
           index_in(files_, std::string(folder_of(path)) + "/__init__.py") < files_.size();
  }

  // Whoever names an interface may be given a class that is named after it.
  void add_implementers(const std::string& path, std::vector<FileIndex>& used) const {
    const std::string stem(stem_of(path));
    for (const auto& name : {stem + "Impl", "Default" + stem,
                             path.ends_with(".cs") && stem.starts_with('I') ? stem.substr(1) : stem + "Impl"}) {
      if (const auto found = named_.find(name_term(name)); found != named_.end()) append(used, found->second);
    }
  }

  void add_names(FileIndex file) {
    const std::string& path = files_[file].path;
    named_[name_term(stem_of(path))].push_back(file);
    // Nuxt calls components/base/Button.vue `BaseButton`.
    if (path.ends_with(".vue")) {
      const std::string nested = replace_all(before_first(after_last(path, "components/"), "."), "/", "");
      for (const auto& name : {nested, "Lazy" + nested}) named_[name_term(name)].push_back(file);
    }
    // These languages do not tie a name to a file's.
    if (!is_among(path, " js kt scala swift ts ") || files_[file].is_test) return;
    for (const Term name : files_[file].summary->defined) named_[name].push_back(file);
  }

  void add_named(FileIndex user, std::vector<FileIndex>& used) const {
    const bool vue = !goes_by_names(files_[user].path);
    for (const Term term : files_[user].summary->terms) {
      const auto found = named_.find(term);
      if (found == named_.end() || found->second.size() > k_most_namesakes) continue;
      for (const FileIndex file : found->second) {
        if (vue != goes_by_names(files_[file].path) && (files_[user].is_test || !files_[file].is_test))
          used.push_back(file);
      }
    }
  }

  [[nodiscard]] std::vector<FileIndex> members_of(FileIndex package) const {
    const std::string_view folder = files_[package].path == "./" ? "" : std::string_view(files_[package].path);
    std::vector<FileIndex> members;
    for (FileIndex file = folder.empty() ? 0 : package + 1;
         file < files_.size() && files_[file].path.starts_with(folder); ++file) {
      const std::string_view name = std::string_view(files_[file].path).substr(folder.size());
      if (!name.contains('/') && name.ends_with(".go") && !name.ends_with("_test.go")) members.push_back(file);
    }
    return members;
  }

  [[nodiscard]] std::vector<FileIndex> packages_of(FileIndex user) const {
    std::vector<FileIndex> used;
    const auto folder = folder_of(files_[user].path);
    add_if_present(std::string(folder.empty() ? "." : folder) + "/", used);
    for (const auto& import : files_[user].summary->imports) {
      if (!before_first(import, "/").contains('.') && !import.contains('/')) continue;
      const std::string whole = import + "/";
      auto found = packages_.end();
      for (std::string_view tail = whole; !tail.empty() && found == packages_.end();
           tail.remove_prefix(tail.find('/') + 1))
        found = packages_.find(tail);
      if (found != packages_.end()) append(used, found->second);
      // The module's own path names no folder.
      if (found == packages_.end() && before_first(import, "/").contains('.')) add_if_present("./", used);
    }
    return used;
  }

  static constexpr std::size_t k_most_namesakes = 32;

  std::span<const SourceFile> files_;
  ImportResolver resolver_;
  std::unordered_map<Term, std::vector<FileIndex>> named_;
  StringMap<std::vector<FileIndex>> implementations_;
  StringMap<std::vector<FileIndex>> packages_;
  StringMap<std::vector<FileIndex>> set_ups_;
  bool is_nuxt_ = false;
};

std::vector<SourceFile> with_go_packages(std::span<const SourceFile> files) {
  static const FileSummary k_nothing;
  std::set<std::string> folders;
  for (const auto& file : files) {
    if (file.path.ends_with(".go"))
      folders.insert(std::string(file.path.contains('/') ? folder_of(file.path) : ".") + "/");
  }
  std::vector<SourceFile> all(files.begin(), files.end());
  for (const auto& folder : folders) all.push_back({.path = folder, .summary = &k_nothing});
  std::ranges::sort(all, {}, &SourceFile::path);
  return all;
}

}  // namespace

bool has_links(std::string_view path) {
  return !path.contains("node_modules/") &&
         (is_source_file(path) || is_among(path, " astro css html inc less mdx sass scss "));
}

bool can_be_linked(std::string_view path) {
  return !path.contains("node_modules/") && is_among(path, " gql graphql json md png svg yaml yml ");
}

std::vector<MappedFile> link_files(std::span<const SourceFile> files, const PatternTable& routes) {
  const auto all = with_go_packages(files);
  const Linker linker(all);
  std::optional<WebRoutes> web;
  StringMap<std::vector<FileIndex>> pages;
  std::vector<MappedFile> mapped;
  for (FileIndex file = 0; file < all.size(); ++file) {
    MappedFile& each = mapped.emplace_back(
        MappedFile{.path = all[file].path, .uses = linker.uses_of(file), .tags = all[file].summary->tags});
    for (const auto& url : all[file].summary->visits) {
      if (!web) web.emplace(all, routes);
      if (!pages.contains(url)) pages.emplace(url, web->files_at(url));
      append(each.visits, pages[url]);
    }
    std::erase(each.uses, file);
    sort_unique(each.uses);
    sort_unique(each.visits);
  }
  return mapped;
}

}  // namespace smart_tests
