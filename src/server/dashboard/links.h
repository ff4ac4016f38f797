#pragma once

// The addresses of the dashboard's pages. What a visitor has chosen lives in the address alone, so every link passes it
// on, and it survives Back, a reload and a copied link.

#include <initializer_list>
#include <span>
#include <string>
#include <string_view>

#include "domain/build.h"
#include "domain/json.h"
#include "server/http.h"

namespace smart_tests {

// Adds the suite, period and filters of `from` to a path on this server, except those that it sets itself.
std::string with_choices(std::string_view target, const Request& from);
// Does that to every value of a page whose name ends in "href", unless it leads to another site.
void pass_on_choices(Json& values, const Request& from);
// The hidden fields by which a form keeps the query, apart from the fields that it has itself and its place in a list.
Json kept_fields(const Request& request, std::initializer_list<std::string_view> own);

std::string session_href(PublicId session);
// `row` tells apart builds of the same name. With 0 the link leads to the latest.
std::string build_href(std::string_view name, std::int64_t row = 0);
// These two lead to the attempts at a test in a session's run, and to the job of that run which had it.
std::string attempts_href(PublicId session, const TestPath& test);
std::string job_href(PublicId session, const TestPath& test);
std::string explain_href(PublicId subset, const TestPath& test);

Json test_link(const std::string& suite, const TestPath& test);
// Only http and https URLs become links. Others give "", since a javascript: URL would run when clicked.
std::string outside_href(const std::string& url);
Json links_of(std::span<const Link> links);

}  // namespace smart_tests
