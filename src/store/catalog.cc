#include "store/catalog.h"

#include <algorithm>
#include <bitset>
#include <deque>

#include "base/error.h"
#include "base/packing.h"
#include "domain/path_index.h"

namespace smart_tests {
namespace {

// A piece has about this many bytes of paths.
constexpr std::size_t k_piece_size = 256 << 10;

struct Piece {
  Catalog::Number first = 0;
  std::string packed;
  std::vector<TestPath> paths;  // Those that have not been asked for are empty.
};

// The texts of the piece that was unpacked last. Most transactions need only one piece, but need it several times.
class OpenPiece {
 public:
  [[nodiscard]] bool holds(const Piece& piece) const { return first_ == piece.first; }

  std::span<const std::string_view> texts_of(const Piece& piece) {
    if (holds(piece)) return texts_;
    first_ = 0;
    texts_.clear();
    bytes_ = decompress(piece.packed);
    Unpacker unpacker(bytes_);
    unpacker(texts_);
    first_ = piece.first;
    return texts_;
  }

 private:
  Catalog::Number first_ = 0;
  std::string bytes_;
  std::vector<std::string_view> texts_;
};

}  // namespace

struct Catalog::Content {
  std::vector<Piece> pieces;  // The pieces that were stored before this transaction.
  OpenPiece open;
  Number first_added = 1;
  std::deque<TestPath> added;
  std::size_t saved = 0;  // How many paths of `added` have been written.

  PathIndex numbers;
  std::vector<TestPath> found;  // Keeps alive the paths in `numbers` that come from pieces which are still packed.
  bool has_searched = false;
  bool knows_all = false;

  Number add(const TestPath& path) {
    const auto number = static_cast<Number>(first_added + added.size());
    numbers.add(added.emplace_back(path), number);
    return number;
  }

  void for_each_text(const Piece& piece, const auto& take) {
    const auto texts = open.texts_of(piece);
    for (Number n = 0; n < texts.size(); ++n) take(piece.first + n, texts[n]);
  }

  void search_for(std::span<const TestPath> paths) {
    // Most unwanted paths can be ruled out by their length, which costs far less than looking them up.
    std::bitset<1024> lengths;
    for (const auto& path : paths) lengths.set(path.text().size() % lengths.size());
    PathIndex wanted;
    auto missing =
        std::ranges::count_if(paths, [&](const TestPath& path) { return !path.empty() && wanted.add(path); });
    for (auto piece = pieces.begin(); piece != pieces.end() && missing > 0; ++piece) {
      for_each_text(*piece, [&](Number number, std::string_view text) {
        if (!lengths[text.size() % lengths.size()]) return;
        TestPath path = TestPath::if_known(text);
        if (path.empty() || !wanted.contains(path) || !numbers.add(path, number)) return;
        found.push_back(std::move(path));
        --missing;
      });
    }
  }
};

Catalog::Catalog(Store store, RowId suite, Kind kind) : store_(store), suite_(suite), kind_(kind) {
  std::shared_ptr<void>& kept =
      store.database.kept_for_transaction(fmt::format("catalog {} {}", suite, static_cast<int>(kind)));
  content_ = std::static_pointer_cast<Content>(kept);
  if (content_) return;
  content_ = std::make_shared<Content>();
  auto& pieces = content_->pieces;
  store.database.query(
      "SELECT first_number, paths FROM tests WHERE suite_id = ? AND kind = ? ORDER BY first_number",
      {suite, static_cast<std::int64_t>(kind)}, [&](const Row& row) {
        pieces.push_back({.first = static_cast<Number>(row.integer(0)), .packed = std::string(row.bytes(1))});
      });
  if (!pieces.empty())
    content_->first_added = pieces.back().first + static_cast<Number>(content_->open.texts_of(pieces.back()).size());
  kept = content_;
}

void Catalog::add_all(std::span<const TestPath> paths) {
  // Only the first call searches the packed pieces. A transaction that calls twice, such as an import, will call many
  // times, and is better off loading every path.
  const bool is_first = !content_->knows_all && !std::exchange(content_->has_searched, true);
  if (is_first) content_->search_for(paths);
  for (const auto& path : paths) {
    if (path.empty() || content_->numbers.contains(path)) continue;
    static_cast<void>(is_first ? content_->add(path) : number_of(path));
  }
}

Catalog::Number Catalog::number_of(const TestPath& path) {
  if (path.empty()) return 0;
  PathIndex& numbers = content_->numbers;
  if (!numbers.contains(path) && !std::exchange(content_->knows_all, true)) {
    for (Number number = 1; number < content_->first_added; ++number) numbers.add(this->path(number), number);
  }
  const auto known = numbers.find(path);
  return known ? *known : content_->add(path);
}

void Catalog::save() {
  const auto& added = content_->added;
  for (std::size_t& saved = content_->saved; saved < added.size();) {
    std::vector<TestPath> piece;
    for (std::size_t bytes = 0; bytes < k_piece_size && saved + piece.size() < added.size();)
      bytes += piece.emplace_back(added[saved + piece.size()]).text().size();
    store_.database.execute("INSERT INTO tests (suite_id, kind, first_number, paths) VALUES (?, ?, ?, ?)",
                            {suite_, static_cast<std::int64_t>(kind_),
                             static_cast<std::int64_t>(content_->first_added + saved), Blob{pack(piece)}});
    saved += piece.size();
  }
}

Catalog::Number Catalog::size() const {
  return static_cast<Number>(content_->first_added + content_->added.size());
}

const TestPath& Catalog::path(Number number) const {
  static const TestPath k_empty;
  if (number == 0) return k_empty;
  if (number >= size()) throw StoreError("the store holds a result of an unknown test");
  if (number >= content_->first_added) return content_->added[number - content_->first_added];
  const auto after = std::ranges::upper_bound(content_->pieces, number, {}, &Piece::first);
  if (after == content_->pieces.begin()) throw_damaged_value();
  Piece& piece = *(after - 1);
  const Number place = number - piece.first;
  if (place < piece.paths.size() && !piece.paths[place].empty()) return piece.paths[place];
  // A shard needs only a few paths of a piece. A caller that comes back to a piece from another gets them all at once,
  // so that no piece is unpacked more than twice.
  const bool is_back = !piece.paths.empty() && !content_->open.holds(piece);
  const auto texts = content_->open.texts_of(piece);
  if (place >= texts.size()) throw_damaged_value();
  piece.paths.resize(texts.size());
  for (std::size_t n = is_back ? 0 : place; n < (is_back ? texts.size() : place + 1); ++n) {
    if (piece.paths[n].empty()) piece.paths[n] = TestPath::from_canonical(texts[n]);
  }
  return piece.paths[place];
}

std::vector<TestPath> Catalog::paths() const {
  std::vector<TestPath> all(size());
  for (Number number = 0; number < size(); ++number) all[number] = path(number);
  return all;
}

std::vector<bool> Catalog::numbers_where(const std::function<bool(std::string_view)>& condition) const {
  std::vector<bool> met(size());
  for (const auto& piece : content_->pieces)
    content_->for_each_text(piece, [&](Number number, std::string_view text) { met.at(number) = condition(text); });
  for (Number number = content_->first_added; number < size(); ++number) met[number] = condition(path(number).text());
  return met;
}

}  // namespace smart_tests
