#include "evidence/dependency_graph.h"

#include <algorithm>
#include <optional>
#include <unordered_map>

#include "domain/file_names.h"
#include "evidence/file_kinds.h"
#include "evidence/implicit_dependencies.h"
#include "evidence/import_resolver.h"
#include "evidence/web_routes.h"

namespace smart_tests {
namespace {

// One name alone may be chance, however rare it is. Several add up towards 1.
constexpr float k_one_mention = 0.6F;
// A class that is named is also mentioned, and the mention's strength takes rarity into account. This is the least
// that such an edge has.
constexpr float k_named_class = 0.05F;
constexpr float k_named_component = 0.5F;
constexpr float k_visited_page = 0.5F;

// Appends the edges of one file after another, and merges those that lead to the same file.
class EdgeFinder {
 public:
  EdgeFinder(const FileTable& files, const NameIndex& names, const PatternTable& routes, const PatternTable& visits,
             std::vector<Edge>& edges)
      : files_(files),
        names_(names),
        routes_(routes),
        visits_(visits),
        resolver_(files),
        implicit_(files, names, resolver_),
        edges_(edges),
        latest_edge_to_(files.size()) {
    for (const FileId file : files.ids()) {
      is_nuxt_project_ |= base_name(files[file].path).starts_with("nuxt.config.");
      is_test_.push_back(files[file].is_test);
      uses_classes_.push_back(uses_classes_without_imports(files[file].path));
    }
  }

  void add_edges_of(FileId user) {
    user_ = user;
    first_edge_ = edges_.size();
    const SourceFile& source = files_[user];
    files_.summary_ahead(user, 2).prefetch_imports();
    if (!source.is_only_in_change) {
      const auto imports = source.summary.imports();
      for (const auto import : imports) resolver_.prefetch(import);
      // Mentions come first, since they add up, and the other kinds only raise an edge's strength to their own.
      names_.for_each_mention(user, [&](const NameIndex::Name& name) { add_mention(name); });
      if (uses_classes_[user] || source.path.ends_with(".vue") ||
          (is_nuxt_project_ && is_auto_imported_by_nuxt(source.path)))
        names_.for_each_mention(user, [&](const NameIndex::Name& name) { add_providers(name); });
      // A Go import means a package and not a file, so it is among the implicit dependencies.
      if (!source.path.ends_with(".go")) add_imports(imports);
      add_documents(imports);
      add_visits(source);
    }
    implicit_edges_.clear();
    implicit_.find(user, implicit_edges_);
    for (const auto& each : implicit_edges_) add(each);
  }

 private:
  Edge& edge_to(FileId file) {
    std::size_t& at = latest_edge_to_[file];
    if (at < first_edge_ || at >= edges_.size() || edges_[at].file != file) {
      at = edges_.size();
      edges_.push_back({.file = file});
    }
    return edges_[at];
  }

  void add(const Edge& found) {
    if (found.file == user_) return;
    Edge& edge = edge_to(found.file);
    edge.strength = std::max(edge.strength, found.strength);
    edge.kind = std::max(edge.kind, found.kind);
  }

  // Tests share helpers with each other, but the code under test does not call them.
  [[nodiscard]] bool may_name(FileId file) const { return is_test_[user_] || !is_test_[file]; }

  void add_mention(const NameIndex::Name& name) {
    bool is_own_name = false;
    names_.for_each_file(name.definers, [&](FileId file) { is_own_name |= file == user_; });
    if (is_own_name) return;
    names_.for_each_file(name.definers, [&](FileId file) {
      if (!may_name(file)) return;
      float& strength = edge_to(file).strength;
      strength += (1 - strength) * k_one_mention * name.specificity;
    });
  }

  void add_providers(const NameIndex::Name& name) {
    // Deleted files do not count towards the limit. A list of twice that length is not worth counting.
    if (name.providers.size == 0 || name.providers.size > 2 * k_most_namesakes) return;
    std::size_t present = 0;
    if (name.providers.size > k_most_namesakes)
      names_.for_each_file(name.providers, [&](FileId file) { present += files_[file].is_only_in_change ? 0 : 1; });
    if (present > k_most_namesakes) return;
    const float strength =
        (uses_classes_[user_] ? k_named_class : k_named_component) / static_cast<float>(name.providers.size);
    names_.for_each_file(name.providers, [&](FileId file) {
      // A class cannot use a Nuxt component of the same name, nor the other way round.
      if (uses_classes_[file] == uses_classes_[user_] && may_name(file))
        add({.file = file, .strength = strength, .kind = EdgeKind::by_name});
    });
  }

  void add_imports(std::span<const std::string_view> imports) {
    imported_.clear();
    for (const auto import : imports) {
      if (!is_document(import)) resolver_.resolve(import, user_, imported_);
    }
    for (const FileId file : imported_) add({.file = file, .strength = 1, .kind = EdgeKind::explicit_import});
  }

  void add_documents(std::span<const std::string_view> imports) {
    for (const auto import : imports) {
      if (!is_document(import)) continue;
      imported_.clear();
      implicit_.find_documents(import, imported_);
      const float strength = 1 / static_cast<float>(std::max<std::size_t>(1, imported_.size()));
      for (const FileId file : imported_) add({.file = file, .strength = strength, .kind = EdgeKind::implicit});
    }
  }

  // The URLs in the text count too, since the test may have been edited after it was traced.
  void add_visits(const SourceFile& source) {
    for (const auto url : source.summary.visited_urls()) add_visit(url);
    if (const auto seen = visits_.find(source.path); seen != visits_.end()) {
      for (const auto& url : seen->second) add_visit(url);
    }
  }

  void add_visit(std::string_view url) {
    if (!web_routes_) web_routes_.emplace(files_, routes_);
    const auto [page, is_new] = pages_.try_emplace(url);
    if (is_new) page->second = web_routes_->files_at(url);
    for (const FileId file : page->second) add({.file = file, .strength = k_visited_page, .kind = EdgeKind::visit});
  }

  const FileTable& files_;
  const NameIndex& names_;
  const PatternTable& routes_;
  const PatternTable& visits_;
  ImportResolver resolver_;
  ImplicitDependencies implicit_;
  std::optional<WebRoutes> web_routes_;  // Made on first use, since most projects open no URL.
  std::unordered_map<std::string_view, std::vector<FileId>> pages_;
  bool is_nuxt_project_ = false;
  std::vector<bool> is_test_;
  std::vector<bool> uses_classes_;

  std::vector<Edge>& edges_;
  std::vector<std::size_t> latest_edge_to_;
  FileId user_ = 0;
  std::size_t first_edge_ = 0;
  std::vector<FileId> imported_;
  std::vector<Edge> implicit_edges_;
};

}  // namespace

DependencyGraph::DependencyGraph(FileTable files, const PatternTable& routes, const PatternTable& visits)
    : files_(std::move(files)), names_(files_) {
  // Memory that is reserved and never touched costs nothing, whereas growing would copy megabytes.
  constexpr std::size_t k_ample_edges_per_file = 32;
  edges_.reserve(k_ample_edges_per_file * files_.size());
  EdgeFinder finder(files_, names_, routes, visits, edges_);
  for (const FileId file : files_.ids()) {
    first_edge_.push_back(edges_.size());
    finder.add_edges_of(file);
  }
  first_edge_.push_back(edges_.size());
}

}  // namespace smart_tests
