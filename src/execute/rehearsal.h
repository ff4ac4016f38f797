#pragma once

// The three things that `calibrate` does on a stage: a full run, the control, and the rehearsal of one fault. Each
// runs in a process of its own.

#include "execute/stage.h"
#include "faults/recipes.h"

namespace smart_tests {

struct FullRunFindings {
  std::string problem;  // Why faults cannot be rehearsed after this run, or empty.
  SuiteSketch sketch;
  Micros build = 0;
  Micros elapsed = 0;
};
DESCRIBE_FIELDS(FullRunFindings, problem, sketch, build, elapsed);

// Runs all tests of the commit, into a new store that is named after it.
FullRunFindings run_in_full(const Scenery& scenery, const std::string& commit);

// Replaces the files of `commit` with text that is no code, and tells whether the tests notice.
bool tests_see_the_code(const Scenery& scenery, const std::string& commit, std::span<const std::string> files);

struct FaultFindings {
  Fault fault;
  std::string test;                  // The first that failed, for people.
  std::vector<TestPath> unreliable;  // Sorted. Tests whose failures proved nothing, in this or an earlier rehearsal.
};
DESCRIBE_FIELDS(FaultFindings, fault, test, unreliable);

// `full_run` is the commit whose full run the ranking may know. Other kinds than `without_tests` are made from it too.
FaultFindings rehearse(const Scenery& scenery, const FaultRecipe& recipe, const std::string& full_run,
                       std::vector<TestPath> unreliable);

}  // namespace smart_tests
