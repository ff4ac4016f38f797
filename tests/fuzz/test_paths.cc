#include "base/unicode.h"
#include "domain/runner_names.h"
#include "fuzz.h"

void smart_tests::fuzz(std::string_view input) {
  const std::string text = decode_text(input);
  for (const TestPath& made : {dotnet_path("", text), pytest_path("a.py", text)})
    require(TestPath::parse(made.text()) == made);
  const TestPath path = TestPath::parse(text);
  require(TestPath::parse(path.text()) == path);
  require(path.components().size() == path.depth());
  require(path.moved_to("b/c.py").depth() == path.depth());
}
