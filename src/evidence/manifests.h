#pragma once

// Reads what a JavaScript project's JSON files say about dependencies: the names under which its own files are
// imported, and the files that its runner loads before every test.

#include <string>
#include <string_view>
#include <vector>

namespace smart_tests {

// Whether it is a `package.json`, a configuration of TypeScript, or one of Jest or Mocha in JSON.
bool is_manifest(std::string_view path);

// All paths count from the manifest's folder.
struct Manifest {
  // Each is an import, a tab, and a path that it may mean. A `*` in both stands for the same text.
  std::vector<std::string> aliases;
  std::vector<std::string> set_up_files;
};

// A text that is not JSON, even with comments and trailing commas allowed, gives an empty manifest.
Manifest read_manifest(std::string_view text);

}  // namespace smart_tests
