#include "runners/jvm/agent_log.h"

#include <re2/re2.h>

#include <algorithm>

#include "base/error.h"
#include "base/sorted.h"
#include "base/text.h"
#include "domain/file_names.h"
#include "impact/outline.h"
#include "reports/json_fields.h"
#include "runners/jvm/classes.h"
#include "runners/jvm/profiles.h"
#include "system/files.h"

namespace smart_tests {
namespace {

using Fields = std::vector<std::string_view>;

// What one fact or several mean for a trace.
struct Use {
  std::vector<std::size_t> ran;
  std::set<std::string> read;
  bool is_partial = false;

  void include(const Use& other) {
    append(ran, other.ran);
    read.insert(other.read.begin(), other.read.end());
    is_partial |= other.is_partial;
  }
};

struct Fact {
  Use use;
  bool counts_for_all = false;
  // The rest is for a class.
  std::span<const std::string> sources;
  std::vector<std::string> inlined;
  bool has_lines = false;  // Its methods have lines, and those are of its one source.
};

std::vector<std::uint32_t> numbers_in(std::string_view list) {
  std::vector<std::uint32_t> numbers;
  for (const auto word : split(list, " ")) {
    if (const auto number = parse_integer(word)) numbers.push_back(static_cast<std::uint32_t>(*number));
  }
  return numbers;
}

// A framework finds the methods of test code by their annotations, so any edit there may matter to its users.
bool is_test_source(const std::string& path) {
  static const RE2 k_source_set(R"((^|/)src/(test|[^/]*Test)[^/]*/)");
  return RE2::PartialMatch(path, k_source_set) || is_named_as_test(path);
}

// A test that reads such a file is not the only one that depends on it.
bool is_build_file(std::string_view path) {
  const auto name = base_name(path);
  return name == "pom.xml" || name.contains("gradle") || name.ends_with(".versions.toml") || path.contains(".mvn/");
}

class Translator {
 public:
  Translator(const std::string& root, const SourceIndex& sources) : root_(root), sources_(sources) {
    // A class that only has constants is never loaded, since the compiler inlines them. Its users are found by its
    // name, but only if it counts as code.
    for (const auto& source : sources.sources()) write({{"file", source}});
    write_use("import", "", {.read = sources.unseen_sources()});
  }

  void add_log(std::string_view text) {
    const auto lines = lines_of(trim(text));
    if (lines.empty() || lines.back() != "finished") throw Error("a JVM has ended without finishing its trace");
    facts_.clear();
    Use shared;
    for (const auto line : std::span(lines).first(lines.size() - 1)) {
      Fields fields = split(line, "\t");
      fields.resize(5);
      if (fields[0] == "shared") {
        shared = use_of(fields[2]);
        for (const auto& fact : facts_) {
          if (fact.counts_for_all) shared.include(fact.use);
        }
      } else if (fields[0] == "initialiser") {
        add_initialiser(fact_at(fields[1]), use_of(fields[2]), shared);
      } else if (fields[0] == "test") {
        Use use = use_of(fields[2]);
        use.include(shared);
        for (const auto& source : sources_.sources_of(replace_all(fields[1], ".", "/"), "")) use.read.insert(source);
        write_use("test", class_path(fields[1]).text(), std::move(use));
      } else {
        facts_.push_back(fact_from(fields));
      }
    }
  }

  std::string finish() && {
    write({{"finished", true}});
    return std::move(log_);
  }

 private:
  Fact fact_from(const Fields& fields) {
    if (fields[0] == "class") return fact_of_class(fields);
    if (fields[0] == "method") return {.use = use_of_method(fact_at(fields[1]), numbers_in(fields[2]))};
    if (fields[0] == "file" || fields[0] == "entry") return fact_of_reading(normal_path(fields[1]));
    return {.use = {.is_partial = fields[0] == "partial"}};
  }

  // Kotlin copies an object from an inline function into its caller's package, and keeps the lines of the other file.
  [[nodiscard]] Fact fact_of_class(const Fields& fields) const {
    const auto sources = sources_.sources_of(fields[1], fields[2]);
    return {.sources = sources,
            .inlined = inlined_sources(fields[4]),
            .has_lines = fields[3] == "true" && sources.size() == 1 && base_name(sources.front()) == fields[2]};
  }

  // Kotlin's map has two lines for each file: `+ 2 Tax.kt`, and then a class of that file.
  [[nodiscard]] std::vector<std::string> inlined_sources(std::string_view map) const {
    static const RE2 k_file(R"(\|\+ \d+ ([^|]+)\|([^|]+))");
    std::vector<std::string> found;
    re2::StringPiece rest(std::to_address(map.begin()), map.size());
    for (std::string file, owner; RE2::FindAndConsume(&rest, k_file, &file, &owner);)
      std::ranges::copy(sources_.sources_of(owner, file), std::back_inserter(found));
    return found;
  }

  Use use_of_method(const Fact& owner, const std::vector<std::uint32_t>& lines) {
    Use use;
    // Git has no file of this name, which tells the reader of the log that built code has run.
    if (owner.sources.empty()) use.ran.push_back(function_at("<generated>", {1}));
    for (const auto& path : owner.sources) {
      if (!outlines_.contains(path)) outlines_.try_emplace(path, path, sources_.text_of(path));
      const Outline& outline = outlines_.at(path);
      const bool has_places = owner.has_lines && outline.is_understood();
      if (!has_places || is_test_source(path)) use.read.insert(path);
      // Each line counts, since fields and lambdas spread a method over the file. Inlined code has lines past its end.
      bool has_other_code = !has_places;
      for (const auto line : lines) {
        has_other_code |= line > outline[0].last_line;
        if (has_places && line <= outline[0].last_line) use.ran.push_back(function_at(path, place_of(line, outline)));
      }
      if (has_other_code) use.read.insert(owner.inlined.begin(), owner.inlined.end());
    }
    sort_unique(use.ran);
    return use;
  }

  // A line that no function holds, such as that of a default constructor, must not stand for the whole file.
  static std::vector<std::uint32_t> place_of(std::uint32_t line, const Outline& outline) {
    BlockId block = outline.block_of_lines(line, line);
    while (block != 0 && !outline[block].is(StatementKind::function)) block = outline[block].parent;
    return block != 0 ? std::vector{outline[block].first_line} : std::vector{line, line};
  }

  std::size_t function_at(const std::string& path, const std::vector<std::uint32_t>& lines) {
    const auto [entry, is_new] = functions_.try_emplace({path, lines}, functions_.size());
    if (is_new) write({{"file", path}, {"functions", Json::array({lines})}});
    return entry->second;
  }

  [[nodiscard]] Fact fact_of_reading(const std::string& path) const {
    Fact fact;
    const bool is_in_checkout = path.starts_with(root_ + "/");
    const std::string name = is_in_checkout ? path.substr(root_.size() + 1) : path;
    if (is_absolute_path(name) || is_build_file(name)) return fact;
    const auto origins = sources_.origins_of(name);
    fact.use.read.insert(origins.begin(), origins.end());
    if (is_in_checkout) fact.use.read.insert(name);
    // A product tends to read its own templates, messages and settings once, and to keep them.
    fact.counts_for_all = std::ranges::any_of(fact.use.read, [](const std::string& file) {
      return ("/" + file).contains("/src/main/") && !is_jvm_source(file) && base_name(file).contains('.');
    });
    return fact;
  }

  // The log has all initialisers before its first test.
  void add_initialiser(const Fact& owner, Use use, Use& shared) {
    shared.is_partial |= std::exchange(use.is_partial, false);
    if (owner.sources.empty()) shared.include(use);
    for (const auto& source : owner.sources) write_use("import", source, use);
  }

  [[nodiscard]] const Fact& fact_at(std::string_view number) const {
    return fact_at(static_cast<std::size_t>(parse_integer(number).value_or(-1)));
  }

  [[nodiscard]] const Fact& fact_at(std::size_t number) const {
    if (number >= facts_.size()) throw Error("a JVM's trace names a fact that it does not have");
    return facts_[number];
  }

  [[nodiscard]] Use use_of(std::string_view facts) const {
    Use use;
    for (const auto number : numbers_in(facts)) use.include(fact_at(number).use);
    return use;
  }

  void write_use(const char* key, const std::string& name, Use use) {
    sort_unique(use.ran);
    write({{key, name}, {"ran", use.ran}, {"read", use.read}, {"partial", use.is_partial}});
  }

  void write(const Json& line) { log_ += json_text(line) + "\n"; }

  const std::string& root_;
  const SourceIndex& sources_;
  std::map<std::string, Outline> outlines_;
  std::map<std::pair<std::string, std::vector<std::uint32_t>>, std::size_t> functions_;
  std::vector<Fact> facts_;  // Those of the current log.
  std::string log_;
};

}  // namespace

std::string trace_log_from(std::span<const std::string> logs, const std::string& root, const SourceIndex& sources) {
  Translator translator(root, sources);
  for (const auto& log : logs) translator.add_log(read_text(log));
  return std::move(translator).finish();
}

}  // namespace smart_tests
