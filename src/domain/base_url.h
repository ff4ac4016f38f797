#pragma once

// The address that a trigger may give for its tests to visit, and whether an agent's settings allow it.

#include <span>
#include <string>

namespace smart_tests {

// The scheme, host and port in lower case. Gives "" unless the URL is plain enough that every program reads it alike.
std::string site_of(const std::string& url);

// Each pattern is a site, in which `*` stands for one part of the host's name or for the port.
bool is_site_allowed(const std::string& url, std::span<const std::string> patterns);

}  // namespace smart_tests
