#include "predict/name_signals.h"

#include <algorithm>
#include <unordered_map>
#include <unordered_set>

#include "base/portable_math.h"
#include "base/sorted.h"
#include "base/string_map.h"
#include "base/text.h"
#include "base/words.h"
#include "domain/file_names.h"

namespace smart_tests {
namespace {

// Bounds the work for a huge change, in which a word that so many files have says nothing.
constexpr std::size_t k_files_per_word = 32;

bool is_path(std::string_view subject) {
  return subject.contains('/') || is_source_file(subject);
}

// `CartTest` of `src/CartTest.java` and of `com.example.CartTest`.
std::string_view short_name(std::string_view subject) {
  return is_path(subject) ? before_first(base_name(subject), ".") : after_last(subject, ".");
}

Term joined(std::span<const Term> words) {
  Term whole = 0;
  for (const Term word : words) whole = (whole * 31) + word;
  return whole;
}

// The innermost folder, the innermost two, and so on, without those that only say "test".
std::vector<Term> folder_tails(std::string_view subject) {
  const auto folders = split(home_of(subject), is_path(subject) ? "/" : ".");
  std::vector<Term> tails;
  for (auto folder = folders.rbegin(); folder != folders.rend(); ++folder) {
    if (const auto words = words_of(*folder); !words.empty())
      tails.push_back(term_of(*folder, tails.empty() ? 1 : tails.back()));
  }
  return tails;
}

struct Words {
  std::vector<Term> name;  // In order.
  std::vector<Term> path;  // With the name's; sorted.

  explicit Words(std::string_view subject) : name(words_of(short_name(subject))) {
    path.reserve(name.size() + 6);
    append(path, name);
    append_words(home_of(subject), path);
    sort_unique(path);
  }
};

// Finds a file by its path, or by the dotted class that it holds.
template <typename Value>
void index_file(StringMap<Value>& index, const std::string& path, Value value) {
  index.emplace(path, value);
  if (!is_source_file(path)) return;
  for (std::string_view tail = path; tail.contains('/'); tail.remove_prefix(tail.find('/') + 1))
    index.emplace(module_name(tail), value);
  index.emplace(module_name(base_name(path)), value);
}

class ChangeIndex {
 public:
  ChangeIndex(const Change& change, std::span<const Words> tests) : change_(change), sums_(change.paths.size()) {
    for (std::uint32_t file = 0; file < change.paths.size(); ++file) {
      const std::string& path = change.paths[file];
      index_file(own_, path, true);
      const Words words(path);
      if (!words.name.empty()) by_subject_.emplace(joined(words.name), file);
      post(by_name_word_, words.name, file);
      post(by_path_word_, words.path, file);
      for (const Term tail : folder_tails(path)) folders_.insert(tail);
    }
    for (const auto& each : change.relevance) index_file(relevance_, each.file, &each);
    for (const auto& test : tests) {
      for (const Term word : test.path) ++rarity_[word];
    }
    for (auto& [word, value] : rarity_)
      value = static_cast<float>(portable_log((static_cast<double>(tests.size()) + 1) / value));
  }

  NameSignals signals_for(const std::string& subject, const Words& words) {
    NameSignals signals{.own_file = own_.contains(subject)};
    if (!change_.known) return signals;
    if (const auto found = relevance_.find(subject); found != relevance_.end()) signals.relevance = found->second;
    if (const auto found = by_subject_.find(joined(words.name)); found != by_subject_.end())
      signals.namesake = change_.paths[found->second];
    const Overlap name = overlap(by_name_word_, words.name);
    const Overlap path = overlap(by_path_word_, words.path);
    signals.name_overlap = name.best;
    signals.name_overlap_any = name.any;
    signals.similar_name = name.file;
    signals.path_overlap = path.best;
    signals.similar_path = path.file;
    if (std::exchange(last_home_, home_of(subject)) != home_of(subject)) {
      last_folder_match_ = static_cast<float>(
          std::ranges::count_if(folder_tails(subject), [&](Term tail) { return folders_.contains(tail); }));
    }
    signals.folder_match = last_folder_match_;
    return signals;
  }

 private:
  using Postings = std::unordered_map<Term, std::vector<std::uint32_t>>;

  struct Overlap {
    float best = 0;
    float any = 0;
    std::string_view file;
  };

  static void post(Postings& postings, std::span<const Term> words, std::uint32_t file) {
    for (const Term word : words) {
      auto& files = postings[word];
      if (files.size() < k_files_per_word && (files.empty() || files.back() != file)) files.push_back(file);
    }
  }

  Overlap overlap(const Postings& postings, std::span<const Term> words) {
    Overlap found;
    float total = 1e-6F;
    touched_.clear();
    for (const Term word : words) {
      const float weight = rarity_[word];
      total += weight;
      const auto files = postings.find(word);
      if (files == postings.end()) continue;
      found.any += weight;
      append(touched_, files->second);
      for (const auto file : files->second) sums_[file] += weight;
    }
    for (const auto file : touched_) {
      if (sums_[file] > found.best) found.file = change_.paths[file];
      found.best = std::max(found.best, sums_[file]);
      sums_[file] = 0;
    }
    return {.best = found.best / total, .any = found.any / total, .file = found.file};
  }

  const Change& change_;
  StringMap<bool> own_;
  StringMap<const Relevance*> relevance_;
  std::unordered_map<Term, std::uint32_t> by_subject_;
  Postings by_name_word_;
  Postings by_path_word_;
  std::unordered_set<Term> folders_;
  std::unordered_map<Term, float> rarity_;
  std::vector<float> sums_;
  std::vector<std::uint32_t> touched_;
  std::string_view last_home_;  // The tests of a folder come together.
  float last_folder_match_ = 0;
};

}  // namespace

std::string_view home_of(std::string_view subject) {
  return is_path(subject) ? folder_of(subject) : subject.substr(0, subject.contains('.') ? subject.rfind('.') : 0);
}

std::vector<NameSignals> name_signals(std::span<const std::string> subjects, const Change& change) {
  std::vector<NameSignals> signals(subjects.size());
  if (change.paths.empty()) return signals;
  // The cases of a file come together, and share its signals.
  const auto repeats = [&](std::size_t n) { return n > 0 && subjects[n] == subjects[n - 1]; };
  std::vector<Words> words;
  for (std::size_t n = 0; n < subjects.size(); ++n) {
    if (!repeats(n)) words.emplace_back(subjects[n]);
  }
  ChangeIndex index(change, words);
  for (std::size_t n = 0, distinct = 0; n < subjects.size(); ++n) {
    signals[n] = repeats(n) ? signals[n - 1] : index.signals_for(subjects[n], words[distinct++]);
  }
  return signals;
}

}  // namespace smart_tests
