#include "system/progress.h"

#include <fmt/format.h>
#include <unistd.h>

#include <algorithm>
#include <cstdio>

#include "base/text.h"
#include "system/environment.h"

namespace smart_tests {

Progress::Progress(std::string label)
    : label_(std::move(label)),
      visible_(isatty(STDERR_FILENO) != 0 && environment("CI").empty() && environment("TERM") != "dumb") {}

Progress::~Progress() {
  if (shown_ >= 0) static_cast<void>(std::fputs("\r\033[K", stderr));
}

void Progress::show(double done) {
  const int percent = static_cast<int>(100 * std::clamp(done, 0.0, 1.0));
  if (!visible_ || percent == shown_) return;
  shown_ = percent;
  const std::string bar = fmt::format("\r{} [{:<25}] {:3}%", printable(label_), std::string(percent / 4, '#'), percent);
  static_cast<void>(std::fputs(bar.c_str(), stderr));
}

}  // namespace smart_tests
