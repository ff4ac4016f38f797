#pragma once

#include <string_view>

#include "base/error.h"
#include "domain/json.h"

namespace smart_tests {

// What the store wrote can be read, unless the store is damaged.
template <typename Value>
Value from_stored_json(std::string_view text) {
  try {
    return from_json_text<Value>(text);
  } catch (const Error& error) {
    throw StoreError("the store holds a damaged value: {}", error.what());
  }
}

}  // namespace smart_tests
