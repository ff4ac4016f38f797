#include "base/sections.h"

#include "domain/tags.h"
#include "support.h"

namespace smart_tests {
namespace {

struct OldRow {
  TestPath path;
  std::array<int, 2> features{};
  int dropped_since = 0;
  Rare<Tags> tags;
};
DESCRIBE_FIELDS(OldRow, path, features, dropped_since, tags);

// `OldRow` after some releases: the fields have another order, one is gone, and there is a new field and a new feature.
struct NewRow {
  float added_since = 1;
  Rare<Tags> tags;
  std::array<int, 3> features{};
  TestPath path;
};
DESCRIBE_FIELDS(NewRow, added_since, tags, features, path);

using OldLists = std::vector<std::vector<OldRow>>;

OldLists random_lists(Dice& dice) {
  OldLists lists(dice.between(0, 5));
  for (auto& list : lists) {
    list.resize(dice.between(0, 40));
    for (auto& row : list) {
      row = {.path = file_number(dice.between(0, 9)),
             .features = {dice.between(-9, 9), dice.between(0, 999)},
             .dropped_since = 7};
      if (dice.one_in(5)) row.tags = Tags{.any = {dice.text("abc", 5)}};
    }
  }
  return lists;
}

TEST(Sections, ReadWholeAfterFieldsHaveBeenAddedMovedAndDropped) {
  for_seeds(30, [](Dice& dice) {
    const OldLists lists = random_lists(dice);
    const auto read = SectionReader(pack_section("rows", lists)).get<std::vector<std::vector<NewRow>>>("rows");
    ASSERT_EQ(read.size(), lists.size());
    for (std::size_t list = 0; list < lists.size(); ++list) {
      EXPECT_TRUE(std::ranges::equal(lists[list], read[list], [](const OldRow& old, const NewRow& row) {
        return row.path == old.path && row.tags.value() == old.tags.value() && row.added_since == 1 &&
               row.features == std::array{old.features[0], old.features[1], 0};
      }));
    }
  });
}

TEST(Sections, OfAnotherVersionAreRefusedAndMissingOnesAreEmpty) {
  SectionWriter writer;
  writer.put("names", Names{"a"}, 2);
  const std::string blob = writer.blob();
  SectionReader reader(blob);
  EXPECT_EQ(reader.get<Names>("others"), Names());
  EXPECT_EQ(error_of([&] { reader.get<Names>("names"); }),
            "the store holds version 2 of `names`, and this program reads version 1");
}

TEST(Sections, RefuseEveryTruncationAndEveryChangedByte) {
  Dice dice(3);
  const std::string blob = pack_section("rows", random_lists(dice));
  for (std::size_t at = 0; at < blob.size(); ++at) {
    EXPECT_THROW(SectionReader(std::string_view(blob).substr(0, at)), StoreError);
    std::string changed = blob;
    changed[at] ^= 1;
    EXPECT_THROW(SectionReader{changed}, StoreError);
  }
}

}  // namespace
}  // namespace smart_tests
