#include "runners/file_profiles.h"

#include "runners/identity.h"
#include "runners/listing.h"
#include "runners/selectors.h"

namespace smart_tests {

Profile files_profile(FileRunner runner) {
  return {.name = std::move(runner.name),
          .help = std::move(runner.help),
          .depth = 1,
          .selects_files = true,
          .input = runner.masks.empty() ? "" : "FILE-OR-FOLDER...",
          .record_options = {{"--file-path-attribute", "NAME",
                              "JUnit attribute that holds the file; repeatable (file, filepath)"}},
          .list = [masks = runner.masks](SubsetContext& context) { return list_named_files(context, masks); },
          .parse = file_candidate,
          .can_select = made_of({"file"}),
          .format =
              [nothing = runner.nothing](Tests tests, Use use, SubsetContext& context) {
                if (tests.empty() && use == Use::run) return nothing;
                return one_per_line(tests, [&](const TestPath& test) { return file_argument(test, context); });
              },
          .identify =
              [](ReportedCase& reported, RecordContext& context) {
                reported.result.path = path_in_file(named_file(reported, context), reported);
              }};
}

}  // namespace smart_tests
