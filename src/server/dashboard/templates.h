#pragma once

#include <map>
#include <optional>
#include <string>
#include <string_view>

#include "domain/json.h"
#include "server/http.h"

namespace smart_tests {

// Fills layout.html, with the template `name` as its content. Every value is escaped.
Response render_page(unsigned status, const std::string& name, const Json& values);

// Nothing if there is no such script, style or image.
std::optional<Response> asset(const std::string& name);

// The files of web/, and Chart.js.
const std::map<std::string_view, std::string_view>& web_files();

}  // namespace smart_tests
