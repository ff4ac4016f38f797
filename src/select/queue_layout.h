#pragma once

// Puts a selection in the order in which a queue hands it out, and marks where a batch may end.

#include "domain/queue_layout.h"

namespace smart_tests {

// `ranks` are sorted, and `leaders` is as `Binner` has them. With `whole_files`, any other file may be cut.
QueueLayout lay_out_queue(const Plan& plan, std::span<const Rank> ranks, std::span<const Rank> leaders,
                          std::size_t expected_workers, const std::optional<std::vector<std::string>>& whole_files);

}  // namespace smart_tests
