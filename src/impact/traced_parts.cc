#include "impact/traced_parts.h"

#include <fmt/format.h>

#include <map>

#include "base/text.h"

namespace smart_tests {

TestPath traced_part(const FilePart& part) {
  return TestPath::of_file(part.file).add("part",
                                          fmt::format("{} {} {}", part.cut, part.count, fmt::join(part.numbers, " ")));
}

void doubt_incomplete_parts(Traces& traces) {
  std::map<std::string_view, std::vector<FilePart>> by_file;
  for (const auto& test : traces.tests) {
    const auto words = split(test.path.escaped_name_of("part"), " ");
    if (words.size() < 3) continue;
    const auto number = [](std::string_view word) {
      return static_cast<std::uint32_t>(parse_integer(word).value_or(0));
    };
    FilePart& part =
        by_file[test.path.prefix(1)].emplace_back(FilePart{.cut = std::string(words[0]), .count = number(words[1])});
    for (const auto word : std::span(words).subspan(2)) part.numbers.push_back(number(word));
  }
  if (by_file.empty()) return;
  for (auto& test : traces.tests) {
    const auto parts = by_file.find(test.path.prefix(1));
    test.is_partial |= parts != by_file.end() && !are_whole(parts->second);
  }
}

}  // namespace smart_tests
