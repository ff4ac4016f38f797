#pragma once

#include <string>

#include "server/http.h"

namespace smart_tests {

// The secret of the sign-in, or "".
std::string cookie_of(const Request& request);

// A redirect that sets the secret, or clears it if that is "".
Response with_cookie(const Request& request, const std::string& secret, const std::string& path);

// Against forged forms.
std::string form_key(const Request& request);
bool comes_from_another_site(const Request& request);

}  // namespace smart_tests
