#include "store/catalog.h"

#include <deque>

#include "base/digest.h"
#include "base/error.h"
#include "base/hash_index.h"
#include "base/packing.h"

namespace smart_tests {
namespace {

// Paths are stored, and held, in pieces of about this size.
constexpr std::size_t k_piece = 256 << 10;

}  // namespace

struct Catalog::Content {
  std::deque<std::string> pieces;
  std::vector<std::string_view> texts{""};
  std::size_t saved = 0;
  HashIndex numbers;  // Filled on first use.
  Number last_found = 0;

  void add(std::string_view text) {
    if (pieces.empty() || pieces.back().size() + text.size() > pieces.back().capacity())
      pieces.emplace_back().reserve(std::max(k_piece, text.size()));
    std::string& piece = pieces.back().append(text);
    texts.push_back(std::string_view(piece).substr(piece.size() - text.size()));
  }
};

Catalog::Catalog(Store store, RowId suite, Kind kind) : store_(store), suite_(suite), kind_(kind) {
  std::shared_ptr<void>& kept =
      store.database.kept_for_transaction(fmt::format("catalog {} {}", suite, static_cast<int>(kind)));
  content_ = std::static_pointer_cast<Content>(kept);
  if (content_) return;
  content_ = std::make_shared<Content>();
  store.database.query("SELECT paths FROM tests WHERE suite_id = ? AND kind = ? ORDER BY first_number",
                       {suite, static_cast<std::int64_t>(kind)}, [&](const Row& row) {
                         for (const auto& text : unpack<std::vector<std::string>>(row.bytes(0))) content_->add(text);
                       });
  content_->saved = content_->texts.size();
  kept = content_;
}

Catalog::Number Catalog::number_of(const TestPath& path) {
  if (path.empty()) return 0;
  const auto& texts = content_->texts;
  // Reports mostly name their tests in the same order each time.
  Number& last = content_->last_found;
  if (last + 1 < texts.size() && texts[last + 1] == path.text()) return ++last;
  HashIndex& numbers = content_->numbers;
  numbers.reserve(texts.size());
  for (auto number = static_cast<Number>(numbers.size()); number < texts.size(); ++number)
    numbers.add(stable_hash(texts[number]), number);
  if (const auto known =
          numbers.find(stable_hash(path.text()), [&](Number number) { return texts[number] == path.text(); }))
    return last = *known;
  content_->add(path.text());
  return size() - 1;
}

void Catalog::save() {
  for (std::size_t& saved = content_->saved; saved < size();) {
    std::vector<std::string> piece;
    for (std::size_t bytes = 0; bytes < k_piece && saved + piece.size() < size();)
      bytes += piece.emplace_back(content_->texts[saved + piece.size()]).size();
    store_.database.execute(
        "INSERT INTO tests (suite_id, kind, first_number, paths) VALUES (?, ?, ?, ?)",
        {suite_, static_cast<std::int64_t>(kind_), static_cast<std::int64_t>(saved), Blob{pack(piece)}});
    saved += piece.size();
  }
}

Catalog::Number Catalog::size() const {
  return static_cast<Number>(content_->texts.size());
}

std::string_view Catalog::text(Number number) const {
  if (number >= size()) throw StoreError("the store holds a result of an unknown test");
  return content_->texts[number];
}

std::vector<TestPath> Catalog::paths() const {
  std::vector<TestPath> all(size());
  std::ranges::transform(content_->texts, all.begin(), TestPath::from_canonical);
  return all;
}

}  // namespace smart_tests
