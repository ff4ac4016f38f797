#include "runners/javascript/package_scripts.h"

#include <gtest/gtest.h>

namespace smart_tests {
namespace {

TEST(PackageScripts, AddedOptionsGetPastThePackageManager) {
  EXPECT_EQ(ready_for_options({"env", "A=1", "npm", "test"}), (Words{"env", "A=1", "npm", "test", "--"}));
  EXPECT_EQ(ready_for_options({"pnpm", "test"}), (Words{"pnpm", "run", "test"}));
}

TEST(PackageScripts, OtherCommandsStayAsTheyAre) {
  for (const Words& command : {Words{"npm", "test", "--", "-i"}, Words{"pnpm", "test", "--filter", "a"},
                               Words{"yarn", "test"}, Words{"npm"}, Words{"jest"}})
    EXPECT_EQ(ready_for_options(command), command);
}

}  // namespace
}  // namespace smart_tests
