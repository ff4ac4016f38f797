#pragma once

// The dashboard's sign-in cookie, and its defences against cross-site request forgery.

#include <string>

#include "server/http.h"

namespace smart_tests {

// Returns the secret in the sign-in cookie, or "" if there is no such cookie.
std::string cookie_of(const Request& request);

// Redirects to `path` and sets the cookie. An empty secret deletes the cookie.
Response with_cookie(const Request& request, const std::string& secret, const std::string& path);

// Returns the CSRF token that every form must send back.
std::string form_key(const Request& request);

// True if the browser's headers show that another site caused the request.
bool comes_from_another_site(const Request& request);

}  // namespace smart_tests
