#pragma once

#include <optional>
#include <span>
#include <string>

#include "domain/session.h"
#include "service/service.h"

namespace smart_tests {

class Context;

// For the strategies that go by the source. Nothing, with a warning, if it cannot be read here.
std::optional<SourceMap> map_for_request(Context& context, const Build& build, const SubsetRequest& request,
                                         std::span<const std::string> tests);

// Keeps the store's map, which triggers select by, up to date with the default branch.
void refresh_stored_map(Context& context, const Session& session);

}  // namespace smart_tests
