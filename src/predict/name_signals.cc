#include "predict/name_signals.h"

#include <algorithm>
#include <unordered_map>
#include <unordered_set>

#include "base/hash_index.h"
#include "base/portable_math.h"
#include "base/sorted.h"
#include "base/string_map.h"
#include "base/text.h"
#include "base/words.h"
#include "domain/file_names.h"

namespace smart_tests {
namespace {

// Bounds the work for a huge change. A word that more changed files have than this says nothing.
constexpr std::size_t k_files_per_word = 32;

bool is_path(std::string_view subject) {
  return subject.contains('/') || is_source_file(subject);
}

// Returns `CartTest` for both `src/CartTest.java` and `com.example.CartTest`.
std::string_view short_name(std::string_view subject) {
  return is_path(subject) ? before_first(base_name(subject), ".") : after_last(subject, ".");
}

Term joined(std::span<const Term> words) {
  Term whole = 0;
  for (const Term word : words) whole = (whole * 31) + word;
  return whole;
}

// Hashes of the innermost folder, the innermost two, and so on. Folders whose names only say "test" are left out.
std::vector<Term> folder_tails(std::string_view subject) {
  const auto folders = split(folder_or_package_of(subject), is_path(subject) ? "/" : ".");
  std::vector<Term> tails;
  for (auto folder = folders.rbegin(); folder != folders.rend(); ++folder) {
    if (const auto words = words_of(*folder); !words.empty())
      tails.push_back(term_of(*folder, tails.empty() ? 1 : tails.back()));
  }
  return tails;
}

// Whether a subject equals the one before it. The cases of a file are adjacent, and share its signals.
bool repeats(std::span<const std::string_view> subjects, std::size_t n) {
  return n > 0 && subjects[n] == subjects[n - 1];
}

// Numbers the words of the subjects and of the changed files, so that all that is known of a word is in an array.
class Vocabulary {
 public:
  using Number = std::uint32_t;

  // The words of a name or a path, as numbers. They are valid until the next call.
  struct Words {
    std::vector<Number> name;  // The words of the name, in order.
    std::vector<Number> path;  // The words of the folders and of the name, each once.
    Term whole_name = 0;
  };

  const Words& words_of(std::string_view subject) {
    terms_.clear();
    append_words(short_name(subject), terms_);
    words_.whole_name = joined(terms_);
    number_terms(words_.name);
    // The tests of a folder are adjacent, so the folder's words are split only once.
    if (const auto home = folder_or_package_of(subject); std::exchange(home_, home) != home)
      home_terms_ = smart_tests::words_of(home);
    append(terms_, home_terms_);
    sort_unique(terms_);
    number_terms(words_.path);
    return words_;
  }

  [[nodiscard]] std::size_t size() const { return index_.size(); }

 private:
  void number_terms(std::vector<Number>& numbers) {
    numbers.clear();
    for (const Term term : terms_) {
      const auto known = index_.find(term, [](Number /*any*/) { return true; });
      numbers.push_back(known ? *known : static_cast<Number>(index_.size()));
      if (!known) index_.add(term, numbers.back());
    }
  }

  HashIndex index_;  // A term is a hash of 32 bits, so the index alone tells terms apart.
  std::vector<Term> terms_;
  std::string_view home_;
  std::vector<Term> home_terms_;
  Words words_;
};

// Adds a file to the index under its path, and under each dotted class name that it may hold.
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
  ChangeIndex(const Change& change, std::span<const std::string_view> subjects)
      : change_(change), sums_(change.paths.size()) {
    for (std::uint32_t file = 0; file < change.paths.size(); ++file) {
      const std::string& path = change.paths[file];
      files_.push_back(TestPath::of_file(path));
      index_file(own_, path, true);
      const auto& words = vocabulary_.words_of(path);
      if (!words.name.empty()) {
        // A test is named after the code that it tests, not after another test.
        auto& namesake = by_name_.try_emplace(words.whole_name, file).first->second;
        if (is_named_as_test(change.paths[namesake])) namesake = file;
      }
      post(by_name_word_, words.name, file);
      post(by_path_word_, words.path, file);
      for (const Term tail : folder_tails(path)) folders_.insert(tail);
    }
    for (const auto& each : change.relevance) index_file(relevance_, each.file, &each);
    if (change.known) weigh_words(subjects);
  }

  NameSignals signals_for(std::string_view subject, std::size_t number) {
    NameSignals signals{.own_file = own_.contains(subject)};
    if (!change_.known) return signals;
    if (const auto found = relevance_.find(subject); found != relevance_.end()) signals.relevance = found->second;
    if (const auto home = folder_or_package_of(subject); std::exchange(last_home_, home) != home) {
      last_folder_match_ = static_cast<float>(
          std::ranges::count_if(folder_tails(subject), [&](Term tail) { return folders_.contains(tail); }));
    }
    signals.folder_match = last_folder_match_;
    if (!shares_a_word_[number]) return signals;
    const auto& words = vocabulary_.words_of(subject);
    if (const auto found = by_name_.find(words.whole_name); found != by_name_.end())
      signals.namesake = files_[found->second];
    Overlap name = overlap(by_name_word_, words.name);
    Overlap path = overlap(by_path_word_, words.path);
    signals.name_overlap = name.best;
    signals.name_overlap_any = name.any;
    signals.similar_name = std::move(name.file);
    signals.path_overlap = path.best;
    signals.similar_path = std::move(path.file);
    return signals;
  }

 private:
  using Words = std::span<const Vocabulary::Number>;
  using Postings = std::vector<std::vector<std::uint32_t>>;  // For each word, the changed files that have it.
  struct Overlap {
    float best = 0;
    float any = 0;
    TestPath file;
  };

  void post(Postings& postings, Words words, std::uint32_t file) const {
    postings.resize(vocabulary_.size());
    for (const auto word : words) {
      auto& files = postings[word];
      if (files.size() < k_files_per_word && (files.empty() || files.back() != file)) files.push_back(file);
    }
  }

  // A word weighs more the fewer subjects have it. The words of the change have the lowest numbers.
  void weigh_words(std::span<const std::string_view> subjects) {
    const std::size_t words_of_change = vocabulary_.size();
    std::size_t distinct = 0;
    shares_a_word_.resize(subjects.size());
    for (std::size_t n = 0; n < subjects.size(); ++n) {
      if (repeats(subjects, n)) continue;
      ++distinct;
      const auto& words = vocabulary_.words_of(subjects[n]);
      weights_.resize(vocabulary_.size());
      for (const auto word : words.path) {
        ++weights_[word];
        if (word < words_of_change) shares_a_word_[n] = true;
      }
    }
    for (float& weight : weights_) {
      if (weight > 0) weight = static_cast<float>(portable_log((static_cast<double>(distinct) + 1) / weight));
    }
  }

  Overlap overlap(const Postings& postings, Words words) {
    Overlap found;
    float total = 1e-6F;
    touched_.clear();
    for (const auto word : words) {
      total += weights_[word];
      if (word >= postings.size() || postings[word].empty()) continue;
      found.any += weights_[word];
      append(touched_, postings[word]);
      for (const auto file : postings[word]) sums_[file] += weights_[word];
    }
    for (const auto file : touched_) {
      if (sums_[file] > found.best) found.file = files_[file];
      found.best = std::max(found.best, sums_[file]);
      sums_[file] = 0;
    }
    return {.best = found.best / total, .any = found.any / total, .file = std::move(found.file)};
  }

  const Change& change_;
  std::vector<TestPath> files_;
  StringMap<bool> own_;
  StringMap<const Relevance*> relevance_;
  Vocabulary vocabulary_;
  std::unordered_map<Term, std::uint32_t> by_name_;
  Postings by_name_word_;
  Postings by_path_word_;
  std::unordered_set<Term> folders_;
  std::vector<float> weights_;
  std::vector<bool> shares_a_word_;  // For each subject. Most share no word with the change, and need no closer look.
  std::vector<float> sums_;
  std::vector<std::uint32_t> touched_;
  std::string_view last_home_;
  float last_folder_match_ = 0;
};

}  // namespace

std::string_view folder_or_package_of(std::string_view subject) {
  return is_path(subject) ? folder_of(subject) : subject.substr(0, subject.contains('.') ? subject.rfind('.') : 0);
}

void Subjects::add(const TestPath& test, const TestPath& source) {
  std::string_view name = (source.empty() ? test : source).escaped_name_of("file");
  if (name.empty()) name = before_first(test.escaped_name_of("class"), "$");
  if (name.empty()) name = test.escaped_name_of("testcase");
  if (name.contains('%')) name = unescaped_.emplace_back(percent_decoded(name));
  all_.push_back(name);
}

void for_each_name_signals(std::span<const std::string_view> subjects, const Change& change,
                           const std::function<void(std::size_t, const NameSignals&)>& take) {
  ChangeIndex index(change, change.paths.empty() ? subjects.first(0) : subjects);
  NameSignals signals;
  for (std::size_t n = 0; n < subjects.size(); ++n) {
    if (!change.paths.empty() && !repeats(subjects, n)) signals = index.signals_for(subjects[n], n);
    take(n, signals);
  }
}

}  // namespace smart_tests
