#include "base/text.h"
#include "domain/granularity.h"
#include "runners/identity.h"
#include "runners/listing.h"
#include "runners/selectors.h"
#include "system/files.h"

namespace smart_tests {
namespace {

TestPath parse(std::string_view line, SubsetContext& context) {
  TestPath path = TestPath::parse(line);
  if (path.empty()) throw Error("the test path is empty");
  if (const std::string file = path.file(); !file.empty())
    path = path.moved_to(context.spelling.stored_candidate(file));
  if (path.text() != line) context.as_given.emplace(path.text(), line);
  return path;
}

Listing list(SubsetContext& context) {
  const auto& files = context.inputs;
  if (files.size() > 1) throw Error("`subset raw` takes one file of test paths, not {}", files.size());
  const bool piped = files.empty() || files[0] == "-";
  Listing listing;
  for_each_line(piped ? read_piped_list(context) : read_text(files[0]), piped ? "standard input" : files[0],
                [&](std::string_view line) {
                  if (!line.starts_with('#')) listing.candidates.push_back(parse(line, context));
                });
  return listing;
}

std::string format(Tests tests, Use /*use*/, SubsetContext& context) {
  return one_per_line(tests, [&](const TestPath& test) {
    if (const auto given = context.as_given.find(test.text()); given != context.as_given.end()) return given->second;
    const std::string file = test.file();
    return replace_all((file.empty() ? test : test.moved_to(context.spelling.spelled(file))).text(), "\n", "%0A");
  });
}

// A JUnit case can be spelled with or without its file and class. The spelling that the candidates use wins.
void identify(ReportedCase& reported, RecordContext& context) {
  const std::string file = reported.file.empty() ? "" : stored_file(reported.file, context);
  TestPath& path = reported.result.path;
  path = TestPath::of_file(file).add("class", reported.class_name).add("testcase", reported.name);
  if (context.candidates.holds(path) || context.candidates.empty()) return;
  for (const TestPath& other :
       {path_by_file(reported, context), TestPath().add("class", reported.class_name).add("testcase", reported.name),
        TestPath().add("testcase", reported.name)}) {
    if (!context.candidates.holds(other)) continue;
    path = other;
    if (path.file().empty()) reported.result.source = file;
    return;
  }
}

}  // namespace

Profile raw_profile() {
  return {.name = "raw",
          .help = "Test path strings such as file=a.py#testcase=t, for any runner",
          .selects_files = true,
          .input = "FILE",
          .list = list,
          .parse = parse,
          .can_select = [](const TestPath& /*test*/) { return true; },
          .format = format,
          .identify = identify};
}

}  // namespace smart_tests
