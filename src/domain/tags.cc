#include "domain/tags.h"

#include "base/error.h"
#include "base/sorted.h"
#include "base/text.h"

namespace smart_tests {

void Tags::merge(const Tags& other) {
  append(any, other.any);
  sort_unique(any);
  std::erase_if(all, [&](const std::string& tag) { return !sorted_contains(other.all, tag); });
}

std::string normal_tag(std::string_view tag) {
  tag = trim(tag);
  if (tag.starts_with('@')) tag.remove_prefix(1);
  if (tag.empty()) throw Error("a tag cannot be empty");
  return lower(tag);
}

Tagger::Tagger(const Rules& rules) {
  for (const auto& [tag, patterns] : rules.tags) {
    for (const auto& pattern : patterns) {
      patterns_.add(pattern);
      tags_.push_back(tag);
    }
  }
}

Tags Tagger::tags_of(const TestPath& test, Tags reported) const {
  const auto touching = patterns_.touching(test);
  if (touching.empty()) return reported;
  for (const auto number : touching) reported.any.push_back(tags_[number]);
  for (const auto number : patterns_.covering(test)) reported.all.push_back(tags_[number]);
  sort_unique(reported.any);
  sort_unique(reported.all);
  return reported;
}

}  // namespace smart_tests
