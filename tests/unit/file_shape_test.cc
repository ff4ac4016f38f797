#include "runners/pytest/file_shape.h"

#include "support.h"

namespace smart_tests {
namespace {

bool is_spelled_out(std::string_view source, const Names& functions = {"test_a"}, const Names& parameters = {},
                    std::string_view base = "") {
  return spells_out_its_tests(shape_of(source), shape_of(base), {.functions = functions, .parameters = parameters});
}

bool has_listed_values(std::string_view values) {
  return is_spelled_out(fmt::format("@pytest.mark.parametrize('x', {})\ndef test_a(x): pass", values), {"test_a"},
                        {"x"});
}

TEST(FileShape, IgnoresBodiesAndCommentsOnly) {
  const std::string shape = shape_of("class TestA:\n  def test_a(\n    self,\n  ):\n    one()\n");
  EXPECT_EQ(shape,
            shape_of("# Note\r\nclass TestA:\r\n\r\n  def test_a(\r\n    self,\r\n  ):\r\n    def test_b(): 2\r\n"));
  EXPECT_NE(shape, shape_of("class TestA:\n  def test_a(\n    self,\n  ):\n    one()\n  def test_b(self): pass\n"));
  EXPECT_NE(shape, shape_of("class TestA:\n  @slow\n  def test_a(\n    self,\n  ):\n    one()\n"));
  EXPECT_NE(shape, shape_of("class TestA:\n  def test_a(\n    self,\n  ):\n    '''\n    >>> 1\n    '''\n"));
}

TEST(FileShape, TrustsValuesThatAreWrittenOut) {
  for (const char* values : {"[1, 2]", "(1, 2)", "range(10_000)", "[(1, [x for x in y]), 'a*b for c']",
                             "[\n  1,  # it's one\n  2,\n], ids=IDS"})
    EXPECT_TRUE(has_listed_values(values)) << values;
  for (const char* values :
       {"CASES", "range(N)", "range(2) if A else []", "glob('*.txt')", "[f for f in files()]", "[1] + MORE",
        "[1, *MORE]", "(CASES)", "[1] * N", "[1, 2][:N]", "[1] if A else [2]", "(load('a', 'b'))", "[1"})
    EXPECT_FALSE(has_listed_values(values)) << values;
}

TEST(FileShape, DistrustsTestsThatComeFromElsewhere) {
  EXPECT_TRUE(is_spelled_out("def test_a(): pass"));
  EXPECT_TRUE(is_spelled_out("class TestA(Base): pass", {"test_a"}, {}, "class Base:\n  def test_a(self): pass"));
  EXPECT_FALSE(is_spelled_out("class TestA(Installed): pass"));
  EXPECT_FALSE(is_spelled_out("def test_a(browser): pass", {"test_a"}, {"browser"}));
  EXPECT_FALSE(is_spelled_out("def test_a(): pass", {"test_a", ""}));
  EXPECT_FALSE(is_spelled_out("def test_a(): pass\nif FLAG:\n  def test_b(): pass"));
  EXPECT_FALSE(is_spelled_out("class TestA:\n  def test_a(self): pass\nif (\n  FLAG\n):\n  class TestB(TestA): pass"));
  EXPECT_TRUE(is_spelled_out("try:\n  import a\nexcept ImportError:\n  a = 0\nclass TestA:\n  def test_a(self): pass"));
  EXPECT_FALSE(is_spelled_out("from base import *\ndef test_a(): pass"));
  EXPECT_FALSE(is_spelled_out("def test_a(): pass\nfor name in NAMES:\n  add(name)"));
  EXPECT_FALSE(is_spelled_out("def test_a(): pass\nadd_tests_from('data')"));
  EXPECT_FALSE(is_spelled_out("@tests_from('data')\nclass TestA:\n  def test_a(self): pass"));
}

}  // namespace
}  // namespace smart_tests
