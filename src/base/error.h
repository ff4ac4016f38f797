#pragma once

// The program's exception types. Callers tell kinds of failure apart by the type, never by the message.

#include <fmt/core.h>

#include <stdexcept>
#include <utility>

namespace smart_tests {

// Something that the user can put right. The message is one line that names the file or option and the cause.
class Error : public std::runtime_error {
 public:
  template <typename... Args>
  explicit Error(fmt::format_string<Args...> format, Args&&... args)
      : std::runtime_error(fmt::format(format, std::forward<Args>(args)...)) {}
};

// The store cannot be opened, read or written. `subset` then uses its fallback mode.
class StoreError : public Error {
 public:
  using Error::Error;
};

// The server cannot be reached, or cannot work just now.
class Outage : public StoreError {
 public:
  using StoreError::StoreError;
};

// A name or an id that the store does not have.
class NotFound : public Error {
 public:
  using Error::Error;
};

// The server rejects the token, or the token does not allow this request.
class AccessDenied : public Error {
 public:
  using Error::Error;
};

// Runs `work`, and puts `subject` (a file, an option, a line) in front of the message of any Error that it throws.
// StoreError and AccessDenied pass through unchanged.
template <typename Work>
auto about(std::string_view subject, const Work& work) {
  try {
    return work();
  } catch (const StoreError&) {
    throw;
  } catch (const AccessDenied&) {
    throw;
  } catch (const Error& error) {
    throw Error("{}: {}", subject, error.what());
  }
}

}  // namespace smart_tests
