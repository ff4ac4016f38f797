#pragma once

// Takes secrets out of what tests print, before it is stored or sent.

#include <string>
#include <string_view>
#include <vector>

namespace smart_tests {

// Masks the values that it is given, tokens of well-known forms, private keys, and passwords in URLs.
class SecretMasker {
 public:
  // Takes note of an environment variable's value, if its name says that it is a secret.
  void consider(std::string_view name, std::string_view value);

  void mask(std::string& text) const;

 private:
  void add(std::string_view value);

  std::vector<std::string> values_;  // The longest first, since one may hold another.
};

}  // namespace smart_tests
