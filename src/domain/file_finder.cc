#include "domain/file_finder.h"

#include <map>

#include "base/digest.h"
#include "base/hash_index.h"
#include "base/sorted.h"
#include "base/text.h"
#include "domain/file_names.h"

namespace smart_tests {
namespace {

enum class Naming : std::uint8_t { path, module, flat };

// Real class names have a dozen parts at most; the search is cubic in their number.
constexpr std::size_t k_most_parts = 32;

std::string flattened(std::string_view name) {
  std::string flat(name);
  std::ranges::replace_if(flat, [](unsigned char letter) { return std::isalnum(letter) == 0; }, '_');
  return flat;
}

std::string name_of(std::string_view path, Naming naming) {
  if (naming == Naming::path) return std::string(path);
  return naming == Naming::module ? module_name(path) : flattened(path);
}

// For `a/b/c` this gives `a/b/c`, `b/c` and `c`.
std::vector<std::string_view> tails_of(std::string_view text, char separator) {
  std::vector<std::string_view> tails{text};
  for (auto at = text.find(separator); at != std::string_view::npos; at = text.find(separator, at + 1)) {
    tails.push_back(text.substr(at + 1));
  }
  keep_last(tails, k_most_parts);
  return tails;
}

}  // namespace

class FileFinder::Index {
 public:
  explicit Index(std::vector<std::string> files) : files_(std::move(files)) {
    sort_unique(files_);
    paths_.reserve(files_.size());
    for (std::uint32_t n = 0; n < files_.size(); ++n) paths_.add(stable_hash(files_[n]), n);
  }

  std::optional<std::string> whole(Naming naming, std::string_view name) {
    if (naming != Naming::path) return look_up(naming, false, name);
    const bool known = paths_.find(stable_hash(name), [&](std::uint32_t n) { return files_[n] == name; }).has_value();
    return known ? std::optional<std::string>(name) : std::nullopt;
  }

  std::optional<std::string> ending_in(Naming naming, std::string_view name) { return look_up(naming, true, name); }

 private:
  using Table = StringMap<const std::string*>;  // Null where several files fit.

  std::optional<std::string> look_up(Naming naming, bool by_tail, std::string_view name) {
    Table& table = tables_[{naming, by_tail}];
    if (table.empty()) {
      for (const auto& file : files_) {
        if (naming == Naming::module && !base_name(file).contains('.')) continue;
        for (const auto tail : by_tail ? tails_of(file, '/') : std::vector<std::string_view>{file}) {
          const auto [entry, added] = table.emplace(name_of(tail, naming), &file);
          if (!added) entry->second = nullptr;
        }
      }
    }
    const auto entry = table.find(name);
    if (entry == table.end() || entry->second == nullptr) return std::nullopt;
    return *entry->second;
  }

  std::vector<std::string> files_;
  HashIndex paths_;
  std::map<std::pair<Naming, bool>, Table> tables_;
};

FileFinder::FileFinder(std::string folder, std::vector<Lister> sources)
    : folder_(std::move(folder)), sources_(std::move(sources)) {}

FileFinder::~FileFinder() = default;

std::optional<std::string> FileFinder::find_file(std::string_view path) {
  if (path != last_path_) {
    last_file_ = search_file(normal_path(path));
    last_path_ = path;
  }
  return last_file_;
}

const std::optional<FileFinder::ClassLocation>& FileFinder::find_class(std::string_view dotted) {
  if (const auto known = found_classes_.find(dotted); known != found_classes_.end()) return known->second;
  return found_classes_[std::string(dotted)] = search_class(replace_all(dotted, "$", "."));
}

std::optional<std::string> FileFinder::in_any(const Lookup& lookup) {
  for (std::size_t n = 0; n < sources_.size(); ++n) {
    if (n == indexes_.size()) indexes_.push_back(std::make_unique<Index>(sources_[n]()));
    if (auto file = lookup(*indexes_[n])) return file;
  }
  return std::nullopt;
}

std::optional<std::string> FileFinder::search_file(const std::string& path) {
  if (path.empty()) return std::nullopt;
  const bool absolute = is_absolute_path(path);
  const std::string from_folder = absolute || folder_.empty() ? path : normal_path(folder_ + "/" + path);
  auto file = in_any([&](Index& index) {
    const auto nearby = index.whole(Naming::path, from_folder);
    return nearby ? nearby : index.whole(Naming::path, path);
  });
  if (file) return file;
  if (!absolute && !path.starts_with("../")) {
    return in_any([&](Index& index) { return index.ending_in(Naming::path, path); });
  }
  for (const auto tail : tails_of(path, '/')) {
    file = in_any([&](Index& index) {
      const auto from_root = index.whole(Naming::path, tail);
      return from_root ? from_root : index.whole(Naming::path, folder_ + "/" + std::string(tail));
    });
    if (file) return file;
  }
  return std::nullopt;
}

std::optional<std::string> FileFinder::search_module(Index& index, std::string_view module) const {
  const std::string here = folder_.empty() ? "" : replace_all(folder_, "/", ".") + ".";
  if (auto file = index.whole(Naming::module, here + std::string(module))) return file;
  if (auto file = index.whole(Naming::module, module)) return file;
  // The runner's root may lie below the repository's root.
  if (auto file = index.ending_in(Naming::module, module)) return file;
  // The runner's root may also lie above the repository's. A name of one part is then too weak a match, unless the file
  // looks like a test file.
  for (const auto tail : tails_of(module, '.')) {
    auto file = index.whole(Naming::module, tail);
    if (file && is_source_file(*file) && (tail.contains('.') || looks_like_test_file(*file))) return file;
  }
  return std::nullopt;
}

// The module is the longest prefix of the dotted name that matches a file.
std::optional<FileFinder::ClassLocation> FileFinder::search_class(const std::string& dotted) {
  if (dotted.empty() || split(dotted, ".").size() > k_most_parts) return std::nullopt;
  for (auto length = dotted.size(); length != std::string::npos && length > 0; length = dotted.rfind('.', length - 1)) {
    const auto module = std::string_view(dotted).substr(0, length);
    if (auto file = in_any([&](Index& index) { return search_module(index, module); })) {
      return ClassLocation{.file = std::move(*file), .inner = dotted.substr(std::min(dotted.size(), length + 1))};
    }
  }
  return std::nullopt;
}

std::optional<std::string> FileFinder::find_flattened(std::string_view name) {
  return in_any([&](Index& index) {
    const auto whole =
        index.whole(Naming::flat, flattened(folder_.empty() ? std::string(name) : folder_ + "/" + std::string(name)));
    return whole ? whole : index.ending_in(Naming::flat, flattened(name));
  });
}

}  // namespace smart_tests
