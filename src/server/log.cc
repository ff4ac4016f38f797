#include "server/log.h"

#include <cstdio>
#include <nlohmann/json.hpp>

#include "base/time.h"
#include "system/environment.h"

namespace smart_tests {

void log_event(std::string_view level, std::string_view event, const Json& fields) {
  Json entry{{"time", format_timestamp(now())}, {"level", level}, {"event", event}};
  entry.update(fields);
  static_cast<void>(std::fputs((json_text(entry) + "\n").c_str(), stderr));
}

}  // namespace smart_tests
