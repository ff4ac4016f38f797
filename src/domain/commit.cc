#include "domain/commit.h"

#include "base/error.h"
#include "base/text.h"

namespace smart_tests {

void read_rename(FileChange& change) {
  const std::string given = change.path;
  const std::string_view path = given;
  const auto arrow = path.find(" => ");
  if (arrow == std::string_view::npos) return;
  const auto open = path.rfind('{', arrow);
  const auto close = path.find('}', arrow);
  const bool braced = open != std::string_view::npos && close != std::string_view::npos;
  const auto inner = split(braced ? path.substr(open + 1, close - open - 1) : path, " => ");
  const auto whole = [&](std::string_view middle) {
    return braced ? replace_all(fmt::format("{}{}{}", path.substr(0, open), middle, path.substr(close + 1)), "//", "/")
                  : std::string(middle);
  };
  change.path = whole(inner.front());
  change.path_to = whole(inner.back());
}

}  // namespace smart_tests
