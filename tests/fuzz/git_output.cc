#include "checkout/git_output.h"

#include <algorithm>

#include "checkout/commit_log.h"
#include "fuzz.h"

void smart_tests::fuzz(std::string_view input) {
  unless_refused([&] { require(std::ranges::is_sorted(parse_name_status(input, "sub").paths)); });
  unless_refused([&] { require(std::ranges::is_sorted(parse_status(input, "").paths)); });
  unless_refused([&] { parse_commit_files(input); });
  unless_refused([&] {
    std::vector<Parent> parents(2);
    parse_changes(input, {parents.data(), &parents[1]});
  });
  parse_git_log(input);
}
