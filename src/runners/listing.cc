#include "runners/listing.h"

#include <algorithm>
#include <filesystem>

#include "base/error.h"
#include "base/glob.h"
#include "base/radix_sort.h"
#include "base/text.h"
#include "domain/file_names.h"
#include "system/console.h"
#include "system/files.h"

namespace smart_tests {
namespace {

constexpr int k_deepest_lists = 20;

std::string stored_name(std::string_view name, SubsetContext& context) {
  std::string file = context.spelling.stored_candidate(name);
  if (file.empty()) throw Error("'{}' is the whole repository, not a test file", name);
  return file;
}

// Gathers the names of files, and makes their paths only once they are sorted. The paths then lie in memory in the
// order in which the history, the ranking and the store all go through them, which makes those a fifth quicker.
class FileList {
 public:
  void add(std::string_view name, SubsetContext& context) {
    names_ += stored_name(name, context);
    ends_.push_back(names_.size());
  }

  [[nodiscard]] Listing listing() const {
    std::vector<std::string_view> sorted;
    sorted.reserve(ends_.size());
    std::size_t start = 0;
    for (const std::size_t end : ends_)
      sorted.push_back(std::string_view(names_).substr(0, end).substr(std::exchange(start, end)));
    sort_by_text(sorted, std::identity());
    Listing made{.candidates = std::vector<TestPath>(sorted.size())};
    std::ranges::transform(sorted, made.candidates.begin(), TestPath::of_file);
    return made;
  }

 private:
  std::string names_;
  std::vector<std::size_t> ends_;
};

void add_file_or_glob(std::string_view name, SubsetContext& context, FileList& list) {
  std::vector<std::string> files;
  if (name.contains('*') || name.contains('?')) {
    const std::string path =
        std::filesystem::path(context.spelling.workspace().absolute(context.spelling.folder())) / name;
    if (!is_file(path)) files = expand_glob(path);
  }
  if (files.empty()) list.add(name, context);
  for (const auto& file : files) list.add(file, context);
}

void add_argument(const std::string& argument, const std::vector<std::string>& masks, int depth, SubsetContext& context,
                  FileList& list) {
  if (argument.starts_with('@') && !is_file(argument) && !is_directory(argument)) {
    if (depth > k_deepest_lists) throw Error("lists are nested deeper than the limit of {}", k_deepest_lists);
    for_each_line(argument == "@-" ? read_piped_list(context) : read_text(argument.substr(1)), argument,
                  [&](std::string_view line) { add_argument(std::string(line), masks, depth + 1, context, list); });
  } else if (const std::string folder = normal_path(argument); is_directory(folder.empty() ? "." : folder)) {
    for (const auto& file : files_below(folder)) {
      if (std::ranges::none_of(masks, [&](const auto& mask) { return glob_matches(mask, base_name(file)); })) continue;
      list.add(context.arguments.has("--base") ? std::filesystem::absolute(file).string() : file, context);
    }
  } else {
    add_file_or_glob(argument, context, list);
  }
}

}  // namespace

std::string read_piped_list(SubsetContext& context) {
  if (context.listing) return *context.listing;
  if (input_is_terminal()) warn("reading the list of tests from the terminal; end it with Ctrl-D");
  return read_standard_input();
}

void for_each_line(std::string_view text, std::string_view name, const std::function<void(std::string_view)>& take) {
  std::size_t number = 0;
  try {
    for (const auto line : lines_of(text)) {
      ++number;
      if (!trim(line).empty()) take(trim(line));
    }
  } catch (const Error& error) {
    throw Error("{}:{}: {}", name, number, error.what());
  }
}

void for_each_piped_line(SubsetContext& context, const std::function<void(std::string_view)>& take) {
  for_each_line(read_piped_list(context), context.listing ? "the runner's listing" : "standard input", take);
}

TestPath file_candidate(std::string_view name, SubsetContext& context) {
  return TestPath::of_file(stored_name(name, context));
}

Listing list_piped_files(SubsetContext& context) {
  FileList list;
  for_each_piped_line(context, [&](std::string_view line) {
    // npm and Yarn print the script that they run, and those lines are skipped.
    if (!line.starts_with("> ") && !line.starts_with("$ ")) add_file_or_glob(line, context, list);
  });
  return list.listing();
}

Listing list_test_files(SubsetContext& context) {
  Listing listing = list_piped_files(context);
  listing.by_runner = std::ranges::none_of(listing.candidates, &TestPath::may_be_helper);
  return listing;
}

Listing list_named_files(SubsetContext& context, const std::vector<std::string>& masks) {
  if (context.inputs.empty()) return list_piped_files(context);
  FileList list;
  for (const auto& argument : context.inputs) add_argument(argument, masks, 0, context, list);
  return list.listing();
}

std::vector<ReportedCase> cases_of_inputs(const SubsetContext& context) {
  std::vector<ReportedCase> cases;
  for (const auto& file : context.inputs)
    read_report(file, {}, [&](ReportedCase reported) { cases.push_back(std::move(reported)); });
  return cases;
}

}  // namespace smart_tests
