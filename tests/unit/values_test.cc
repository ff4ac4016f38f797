#include "base/digest.h"
#include "base/glob.h"
#include "base/packing.h"
#include "base/time.h"
#include "base/unicode.h"
#include "domain/file_names.h"
#include "domain/goal.h"
#include "domain/rules.h"
#include "domain/tags.h"
#include "reports/report_values.h"
#include "support.h"

namespace smart_tests {
namespace {

using namespace std::string_view_literals;

TEST(Percent, NeedsItsSignAndRange) {
  EXPECT_EQ(parse_percent("12.5%"), 0.125);
  EXPECT_EQ(parse_percent("100%"), 1);
  for (const char* text : {"50", "101%", "-1%", "%", "nan%", "0.5"}) EXPECT_THROW(parse_percent(text), Error) << text;
}

TEST(Duration, SumsItsUnits) {
  EXPECT_EQ(parse_duration("1h30m"), 5400 * k_second);
  EXPECT_EQ(parse_duration("300"), 300 * k_second);
  EXPECT_EQ(parse_duration("1w1d1s"), 691'201 * k_second);
  for (const char* text : {"", "soon", "1.5h", "1H", "1h30", "-5", "99999999999999999999w"})
    EXPECT_THROW(parse_duration(text), Error) << text;
}

TEST(Bin, LiesWithinItsCount) {
  EXPECT_EQ(parse_bin("2/4").number, 2);
  for (const char* text : {"0/4", "5/4", "1", "1/2/3", "a/b", "1/100001"}) EXPECT_THROW(parse_bin(text), Error) << text;
}

TEST(Timestamp, HonoursZones) {
  EXPECT_EQ(parse_timestamp("2026-01-01T09:00:00+09:00"), 1'767'225'600'000);
  EXPECT_EQ(parse_timestamp("2026-01-01 00:00:00.25Z"), 1'767'225'600'250);
  EXPECT_EQ(parse_timestamp("2025-12-31T19:00-0500"), 1'767'225'600'000);
  EXPECT_EQ(parse_timestamp("2026-01-01"), parse_timestamp("2026-01-01T00:00:00"));
  EXPECT_EQ(format_timestamp(1'767'225'600'250), "2026-01-01T00:00:00.250+00:00");
  for (const char* text : {"", "today", "2026-02-30", "2026-01-01T25:00", "01/02/2026"})
    EXPECT_FALSE(parse_timestamp(text)) << text;
}

TEST(ReportSeconds, ReadsEveryLocale) {
  EXPECT_EQ(parse_seconds("1,5"), 1'500'000);
  EXPECT_EQ(parse_seconds("1,000.5"), 1'000'500'000);
  EXPECT_EQ(parse_seconds("1.000,5"), 1'000'500'000);
  EXPECT_EQ(parse_seconds("1\u00a0000,5"), 1'000'500'000);
  EXPECT_EQ(parse_seconds("2.5e-05"), 25);
  for (const char* text : {"", "-1", "NaN", "1e300"}) EXPECT_FALSE(parse_seconds(text)) << text;
}

TEST(ClippedText, KeepsBothEndsAndMarksTheCut) {
  const std::string clip = clipped("start" + std::string(1'000'000, 'x') + "end");
  EXPECT_LE(clip.size(), 64 * 1024);
  EXPECT_TRUE(clip.starts_with("start") && clip.ends_with("end") && clip.contains("bytes cut"));
  EXPECT_EQ(clipped(std::string(60'000, 'x')), std::string(60'000, 'x'));
}

TEST(DecodeText, FollowsTheByteOrderMark) {
  EXPECT_EQ(decode_text("\xef\xbb\xbf\xc3\xa9"), "é");
  EXPECT_EQ(decode_text("\xff\xfe\xe9\0"sv), "é");
  EXPECT_EQ(decode_text("\xfe\xff\0\xe9"sv), "é");
  EXPECT_THROW(decode_text("caf\xe9"), Error);
  EXPECT_THROW(decode_text("a\0b\0"sv), Error);
}

// Workers of different versions divide tests by this hash, and stored digests rest on it.
TEST(StableHash, IsXxh3) {
  EXPECT_EQ(stable_hash(""), 0x2d06800538d394c2);
}

TEST(Digest, KeepsPartsApart) {
  EXPECT_NE(digest_of({"ab", "c"}), digest_of({"a", "bc"}));
}

TEST(Packing, RefusesEveryTruncation) {
  const Names names{"a", "", std::string(300, 'x')};
  const std::string packed = pack(names);
  EXPECT_EQ(unpack<Names>(packed), names);
  for (std::size_t size = 0; size < packed.size(); ++size)
    EXPECT_THROW(unpack<Names>(packed.substr(0, size)), StoreError);
}

TEST(PathRule, MatchesAsGitignoreDoes) {
  EXPECT_TRUE(path_rule_matches("*.lock", "a/b/yarn.lock"));
  EXPECT_TRUE(path_rule_matches("tests/smoke/", "tests/smoke/a/b.py"));
  EXPECT_TRUE(path_rule_matches("src/**/gen_*.py", "src/gen_a.py"));
  EXPECT_FALSE(path_rule_matches("/Makefile", "docs/Makefile"));
  EXPECT_FALSE(path_rule_matches("tests/*.py", "tests/a/b.py"));
}

TEST(NormalPath, CollapsesSpellings) {
  EXPECT_EQ(normal_path("./a//b/../c.py"), "a/c.py");
  EXPECT_EQ(normal_path(R"(.\a\c.py)"), "a/c.py");
  EXPECT_EQ(normal_path("../../a"), "../../a");
  EXPECT_EQ(normal_path("/../a"), "/a");
}

TEST(Guess, DropsOnlyWhatIsNoTest) {
  for (const char* file : {"traversal_test.py", "tests/test_rsa.py", "src/a.spec.ts", "test_top.py"})
    EXPECT_TRUE(looks_like_test_file(file)) << file;
  for (const char* file : {"tests/id_rsa", "tests/data.json", "tests/.gitkeep", "tests/Makefile", "src/a.py"})
    EXPECT_FALSE(looks_like_test_file(file)) << file;
}

TEST(Critical, MatchesFilesAndRunnerNames) {
  const Tagger tagger({.tags = {{"critical", {"tests/smoke", "a.py::Pay", "Login.*"}}}});
  for (const char* path : {"file=tests/smoke/x.py#class=tests.smoke.x#testcase=t", "file=a.py",
                           "file=a.py#class=a.Pay#testcase=t", "class=Login#testcase=Works"}) {
    EXPECT_EQ(tagger.tags_of(TestPath::parse(path)).any.size(), 1U) << path;
  }
  for (const char* path :
       {"file=tests/smoked.py", "file=a.py#class=a.Payback#testcase=t", "class=Logout#testcase=Works"}) {
    EXPECT_TRUE(tagger.tags_of(TestPath::parse(path)).any.empty()) << path;
  }
}

}  // namespace
}  // namespace smart_tests
