#pragma once

#include "predict/history.h"

namespace smart_tests {

void remember_lesson(ProjectModel& model, Lesson lesson);

// The count of lessons seen at which the suite's own trees are fitted next.
std::uint32_t next_fit_at(const ProjectModel& model);

bool is_fit_due(const ProjectModel& model);

// Fits new trees if enough lessons have come, and adopts them only if they do no worse on the latest lessons, which
// neither they nor the old trees have seen. False if no fit was due.
//
// It is called before a build is learned, not after, so that a build with many uploads does not fit many times.
bool refit_if_due(ProjectModel& model, const Forest& prior);

}  // namespace smart_tests
