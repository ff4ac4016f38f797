#include "runners/go_test/trace_events.h"

#include <filesystem>
#include <map>
#include <set>

#include "base/sorted.h"
#include "base/text.h"
#include "domain/test_path.h"
#include "reports/json_fields.h"
#include "system/files.h"

namespace smart_tests {
namespace {

struct Trace {
  std::vector<std::int64_t> ran;
  std::set<std::string> read;
  bool is_partial = false;
  int running = 0;  // A test may be called by another one, too.
};

// Whatever happens counts for every test that is running then. While none is, it counts for all tests of the binary,
// which covers `init`, TestMain and the values of globals.
class Binary {
 public:
  explicit Binary(std::string root) : root_(std::move(root)) {}

  void add_event(std::string_view event) {
    const auto kind = before_first(event, " ");
    const auto subject = event.substr(std::min(event.size(), kind.size() + 1));
    if (kind == "begin" || kind == "end") {
      Trace& test = tests_[subject];
      test.running += kind == "begin" ? 1 : -1;
      std::erase(running_, &test);
      if (test.running > 0) running_.push_back(&test);
      return;
    }
    std::vector<std::int64_t> ran;
    for (const auto word : split(kind == "ran" ? subject : "", " ")) {
      if (const auto number = parse_integer(word)) ran.push_back(*number);
    }
    const std::string file = kind == "open" || kind == "stat" ? in_repository(subject, kind == "open") : "";
    for (Trace* trace : running_.empty() ? std::vector{&set_up_} : running_) {
      append(trace->ran, ran);
      if (!file.empty()) trace->read.insert(file);
      trace->is_partial |= kind == "start";
    }
  }

  void add_last_hits(std::string_view hits) {
    for (std::size_t n = 0; n < hits.size(); ++n) {
      if (hits[n] != 0) set_up_.ran.push_back(static_cast<std::int64_t>(n));
    }
  }

  // A binary that has ended in the middle of a test gives no traces.
  void write(const Json& plan, std::string& log) {
    if (!running_.empty()) return;
    for (auto& [name, trace] : tests_) {
      const std::string package(before_first(name, " "));
      const auto function = after_last(name, " ");
      append(trace.ran, set_up_.ran);
      sort_unique(trace.ran);
      Json read = list_in(plan["packages"], package.c_str());
      for (const auto* files : {&trace.read, &set_up_.read}) std::ranges::copy(*files, std::back_inserter(read));
      // An example is checked against a comment, and edits of comments are otherwise ignored.
      if (function.starts_with("Example"))
        std::ranges::copy(texts_in(plan["examples"], package.c_str()), std::back_inserter(read));
      const auto ran_one_of = [&ran = trace.ran](const Json& functions) {
        return std::ranges::any_of(functions, [&](std::int64_t each) { return sorted_contains(ran, each); });
      };
      const bool uses_a_server = ran_one_of(plan["clients"]) && !ran_one_of(plan["servers"]);
      log += json_text({{"test", TestPath().add("class", package).add("testcase", function).text()},
                        {"ran", trace.ran},
                        {"read", read},
                        {"partial", trace.is_partial || set_up_.is_partial || uses_a_server}});
      log += '\n';
    }
  }

 private:
  // Opening a folder lists it, but `stat` says nothing of what is in it.
  std::string in_repository(std::string_view path, bool may_be_folder) {
    const auto [known, is_new] = real_paths_.try_emplace(path);
    std::error_code missing;
    if (is_new) known->second = std::filesystem::canonical(path, missing).string();
    const std::string& real = known->second;
    return (real + "/").starts_with(root_ + "/") && (may_be_folder || is_file(real)) ? real : "";
  }

  std::string root_;
  Trace set_up_;
  std::map<std::string_view, Trace> tests_;
  std::vector<Trace*> running_;
  std::map<std::string_view, std::string> real_paths_;
};

}  // namespace

std::string go_trace_log(const Json& plan, const std::string& folder) {
  std::string log;
  for (const auto& file : plan["files"]) log += json_text(file) + "\n";
  for (const auto& file : expand_glob(folder + "/*.events")) {
    const std::string events = bytes_if_any(file);
    Binary binary(text_in(plan, "root"));
    for (const auto event : split(events, std::string_view("\0", 1))) binary.add_event(event);
    binary.add_last_hits(bytes_if_any(std::filesystem::path(file).replace_extension("hits")));
    binary.write(plan, log);
  }
  return log + json_text({{"import", ""}, {"read", plan["shared"]}}) + "\n" + json_text({{"finished", true}}) + "\n";
}

}  // namespace smart_tests
