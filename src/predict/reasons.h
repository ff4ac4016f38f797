#pragma once

#include <span>
#include <string>
#include <vector>

#include "predict/features.h"
#include "predict/forest.h"

namespace smart_tests {

// Why each test stands where it does, in a person's words: the rule that always selects it, if any; then the evidence
// that most raised its margin above that of a typical candidate; then its length, if that moved it far.
std::vector<std::string> reasons_for(const History& history, const Question& question,
                                     std::span<const Features> features, const Forest& prior);

}  // namespace smart_tests
