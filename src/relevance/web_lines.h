#pragma once

#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace smart_tests {

// What a browser test says in its source.

// Stands for a part of a URL that is put together at run time.
constexpr std::string_view k_any_segment = "*";
// A visit whose whole URL is.
constexpr std::string_view k_any_url = "**";

// The paths of the URLs that these lines open, as with `page.goto` and `cy.visit`.
std::vector<std::string> visits_of(std::span<const std::string_view> lines);

// `@smoke` in the title or options of a JavaScript test, or above a Gherkin scenario.
std::vector<std::string> declared_tags_of(std::span<const std::string_view> lines);

}  // namespace smart_tests
