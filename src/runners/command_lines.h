#pragma once

// Reads and edits a runner's command line, for all drivers.

#include "runners/driver.h"

namespace smart_tests {

// Linux takes 128 KiB in one argument, and a runner may join them all into one.
constexpr std::size_t k_longest_arguments = 100'000;

Words with(Words command, const Words& more);

// Adds options at the end, or before the runner's own --, after which it takes only paths. `programs` are the runner's
// names.
Words with_options(Words command, const Words& programs, const Words& options);

// The last value of `--name=VALUE` or `--name VALUE`.
std::optional<std::string> option_value(const Words& command, std::string_view name);

// A `Call::echo` that shows each line unchanged.
std::string echo_unchanged(std::string_view line);

// Splits arguments into groups that fit on one command line, even if a wrapper hands that to a shell as one word.
std::vector<Words> batches(const Words& arguments);

}  // namespace smart_tests
