#pragma once

// The settings and the pipeline that `init` writes. The pipelines are templates in pipelines/.

#include <cstdint>
#include <map>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "setup/runner_guesses.h"

namespace smart_tests {

enum class CiSystem : std::uint8_t { github, gitlab, jenkins, none };
inline constexpr std::array k_ci_system_names{"github", "gitlab", "jenkins", "none"};

// `paths` are the repository's sorted files, and `remote` is the URL of its origin.
CiSystem guess_ci_system(std::span<const std::string> paths, std::string_view remote);

struct Starter {
  std::string profile;
  std::vector<std::string> command;
  Toolchain toolchain;
  std::string name;    // The project's.
  std::string folder;  // Where the command runs, below the root.
  std::string default_branch;
};

struct StarterFile {
  std::string path;  // From the root.
  std::string text;
  std::vector<std::string> steps_left;  // What the user has to do for it to work.
};

std::string settings_text(const Starter& starter);
std::string calibration_line(const Starter& starter);
// A project that has a pipeline of this system already gets a second file. Throws Error if a name would not be safe in
// it.
StarterFile pipeline_for(CiSystem system, const Starter& starter, std::span<const std::string> paths);

// The contents of pipelines/, by file name. The build generates the definition.
const std::map<std::string_view, std::string_view>& pipeline_templates();

}  // namespace smart_tests
