#pragma once

// Reads the values that the store keeps as JSON text.

#include <string_view>

#include "base/error.h"
#include "domain/json.h"

namespace smart_tests {

// The store wrote the text itself, so a failure to parse it means damage, and is thrown as StoreError.
template <typename Value>
Value from_stored_json(std::string_view text) {
  try {
    return from_json_text<Value>(text);
  } catch (const Error& error) {
    throw StoreError("the store holds a damaged value: {}", error.what());
  }
}

}  // namespace smart_tests
