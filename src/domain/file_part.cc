#include "domain/file_part.h"

#include <map>
#include <set>

#include "base/digest.h"
#include "base/sorted.h"
#include "base/text.h"

namespace smart_tests {

bool FilePart::takes(const TestPath& result) const {
  return sorted_contains(names, full_name_of(result)) != has_the_rest();
}

FilePart FileCut::part(std::vector<std::uint32_t> numbers) const {
  sort_unique(numbers);
  FilePart part{.file = file, .count = static_cast<std::uint32_t>(pieces.size()), .numbers = std::move(numbers)};
  for (const std::uint32_t number : part.numbers) part.time += pieces.at(number).time;
  Digest digest;
  for (std::uint32_t number = 1; number < part.count; ++number) {
    for (const auto& name : pieces[number].names) digest.add(number).add(name);
    if (sorted_contains(part.numbers, number) != part.has_the_rest()) append(part.names, pieces[number].names);
  }
  sort_unique(part.names);
  part.cut = digest.hex().substr(0, 12);
  return part;
}

std::string full_name_of(const TestPath& result) {
  std::vector<std::string> names;
  for (auto& component : result.components()) {
    if (component["type"] != "file") names.push_back(component["name"]);
  }
  return join(names, " ");
}

bool are_whole(std::span<const FilePart> parts) {
  std::map<std::string_view, std::set<std::uint32_t>> by_cut;
  for (const auto& part : parts) by_cut[part.cut].insert(part.numbers.begin(), part.numbers.end());
  return std::ranges::any_of(parts, [&](const FilePart& part) { return by_cut[part.cut].size() >= part.count; });
}

}  // namespace smart_tests
