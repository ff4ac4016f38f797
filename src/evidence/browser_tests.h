#pragma once

// Reads what the source of a browser test says about it: the pages that it opens, and its tags.

#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace smart_tests {

// Stands for a part of a URL that is put together at run time.
constexpr std::string_view k_any_segment = "*";
// Stands for a URL of which no part is known before run time.
constexpr std::string_view k_any_url = "**";

// The paths of the URLs that these lines open, as with `page.goto` and `cy.visit`.
std::vector<std::string> visited_urls_of(std::span<const std::string_view> lines);

// The tags, such as `@smoke`, in the title or options of a JavaScript test, or above a Gherkin scenario.
std::vector<std::string> declared_tags_of(std::span<const std::string_view> lines);

}  // namespace smart_tests
