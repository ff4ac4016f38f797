#pragma once

// Renders the dashboard's Mustache templates and serves its static files. Both are compiled into the executable.

#include <map>
#include <optional>
#include <string>
#include <string_view>

#include "domain/json.h"
#include "server/http.h"

namespace smart_tests {

// Fills layout.html, with the template `name` as its content. Every value is escaped.
Response render_page(unsigned status, const std::string& name, const Json& values);

// Returns the script, style sheet or image of this name, if there is one.
std::optional<Response> asset(const std::string& name);

// The contents of web/ and of Chart.js, by file name. The build generates the definition.
const std::map<std::string_view, std::string_view>& web_files();

}  // namespace smart_tests
