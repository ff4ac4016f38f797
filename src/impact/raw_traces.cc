#include "impact/raw_traces.h"

#include <algorithm>
#include <memory>

#include "base/sorted.h"
#include "evidence/file_kinds.h"
#include "evidence/source_lines.h"
#include "impact/kept_results.h"
#include "impact/outline.h"

namespace smart_tests {
namespace {

// The block that a function lies in, or 0 if there is none.
BlockId block_of(const RawTraces::Function& function, const Outline& outline) {
  if (!outline.is_understood()) return 0;
  BlockId block = outline.block_of_lines(function.first_line, std::max(function.first_line, function.last_line));
  while (function.last_line == 0 && block != 0 && !outline[block].is(StatementKind::function))
    block = outline[block].parent;
  return block;
}

bool holds_body(const RawTraces::Function& function, const Outline& outline, BlockId block) {
  const auto children = outline.children(block);
  return function.last_line == 0 || children.empty() ||
         (function.first_line < outline[children.front()].first_line &&
          function.last_line >= outline[children.back()].last_line);
}

std::string text_outside_functions(const Outline& outline, const TracedFile& file) {
  std::string text;
  std::size_t from = 0;
  for (BlockId block = 1; block < outline.blocks().size();) {
    const bool is_traced = file.function(outline[block].key) != nullptr;
    if (is_traced) text.append(outline.text(0).substr(from, outline[block].start - from)).append(" ");
    if (is_traced) from = outline[block].end;
    block = is_traced ? outline[block].next : block + 1;
  }
  return text.append(outline.text(0).substr(from));
}

class Placer {
 public:
  Placer(const RawTraces& raw, const std::map<std::string, TracedSource>& sources)
      : raw_(raw), files_(raw.files.size()), outlines_(raw.files.size()), users_(raw.functions.size()) {
    traces_ = {.is_isolated = raw.is_isolated, .ignores_types = raw.ignores_types};
    // The files must not move once `files_` points to them.
    traces_.files.reserve(raw.files.size());
    std::map<std::string_view, std::uint32_t> numbers;
    for (std::uint32_t n = 0; n < raw.files.size(); ++n) numbers[raw.files[n]] = n;
    for (const auto& [path, n] : numbers) {
      if (const auto source = sources.find(raw.files[n]); source != sources.end())
        files_[n] = &traces_.files.emplace_back(TracedFile{.path = raw.files[n], .blob = source->second.blob});
    }
    for (const auto n : raw.code_files) {
      if (files_[n] == nullptr || std::exchange(files_[n]->is_code, true)) continue;
      outlines_[n] = std::make_unique<Outline>(raw.files[n], sources.at(raw.files[n]).text);
    }
  }

  Traces place() && {
    add_functions();
    for (const auto& entry : raw_.entries) add_entry(entry);
    add_calls();
    if (!traces_.is_isolated) share_kept_results(functions_, traces_);
    return std::move(traces_);
  }

 private:
  void add_functions() {
    std::vector<BlockId> blocks(raw_.functions.size());
    for (std::size_t n = 0; n < blocks.size(); ++n) {
      const auto& function = raw_.functions[n];
      const Outline* outline = outlines_[function.file].get();
      blocks[n] = outline != nullptr ? block_of(function, *outline) : 0;
      if (blocks[n] != 0) files_[function.file]->functions.push_back({.key = (*outline)[blocks[n]].key});
    }
    for (auto& file : traces_.files) {
      if (file.is_code) file.functions.emplace_back();
      std::ranges::sort(file.functions, {}, &TracedFunction::key);
      file.functions.erase(std::ranges::unique(file.functions, {}, &TracedFunction::key).begin(), file.functions.end());
    }
    for (std::size_t n = 0; n < blocks.size(); ++n) {
      TracedFile* file = files_[raw_.functions[n].file];
      if (file == nullptr) continue;
      // A function that cannot be placed stands for its whole file.
      users_[n] = &file->read_by;
      if (blocks[n] == 0) continue;
      const Outline& outline = *outlines_[raw_.functions[n].file];
      auto& function = *std::ranges::lower_bound(file->functions, outline[blocks[n]].key, {}, &TracedFunction::key);
      function.holds_body |= holds_body(raw_.functions[n], outline, blocks[n]);
      users_[n] = &function.executed_by;
      if (function.digest != outline.digest(blocks[n]))
        functions_.push_back({&function, &outline, blocks[n], is_among_tests(file->path)});
      if (function.digest == 0) function.digest = outline.digest(blocks[n]);
    }
  }

  void add_entry(const RawTraces::Entry& entry) {
    const auto number = static_cast<TraceNumber>(traces_.tests.size());
    const bool is_test = !entry.test.path.empty();
    const auto add_to = [&](Users& users) {
      if (is_test) {
        users.tests.add(number);
        return;
      }
      const auto at = std::ranges::lower_bound(users.imports, entry.imported);
      if (at == users.imports.end() || *at != entry.imported) users.imports.insert(at, entry.imported);
    };
    for (const auto function : entry.ran) {
      traces_.runs_built_code |= users_[function] == nullptr;
      if (users_[function] != nullptr) add_to(*users_[function]);
    }
    for (const auto file : entry.read) {
      if (files_[file] != nullptr) add_to(files_[file]->read_by);
    }
    for (const auto file : entry.loaded) {
      if (files_[file] != nullptr) add_to(files_[file]->loaded_by);
    }
    if (is_test) traces_.tests.push_back(entry.test);
  }

  void add_calls() {
    std::vector<std::uint32_t> names;
    names.reserve(functions_.size());
    for (const auto& each : functions_) names.push_back(hash_of_name((*each.outline)[each.block].statement.name));
    sort_unique(names);
    const auto add = [&](std::string_view text, std::vector<std::uint32_t>& calls) {
      for_each_identifier(text, [&](std::string_view name) { calls.push_back(hash_of_name(name)); });
      sort_unique(calls);
      std::erase_if(calls, [&](std::uint32_t name) { return !sorted_contains(names, name); });
    };
    for (const auto& each : functions_) add(each.outline->text(each.block), each.traced->calls);
    for (std::size_t n = 0; n < files_.size(); ++n) {
      if (!outlines_[n]) continue;
      TracedFunction& whole = files_[n]->functions.front();
      for (const BlockId block : outlines_[n]->children(0)) {
        if ((*outlines_[n])[block].is(StatementKind::variable))
          files_[n]->variables.push_back(outlines_[n]->digest(block));
      }
      sort_unique(files_[n]->variables);
      whole.digest = outlines_[n]->digest(0);
      add(text_outside_functions(*outlines_[n], *files_[n]), whole.calls);
    }
  }

  const RawTraces& raw_;
  Traces traces_;
  std::vector<TracedFile*> files_;  // These two go by the raw files, and have null for those that are left out.
  std::vector<std::unique_ptr<Outline>> outlines_;
  std::vector<Users*> users_;  // Where each raw function's users go, or null if its file is not in the repository.
  std::vector<PlacedFunction> functions_;
};

}  // namespace

Traces place_traces(const RawTraces& raw, const std::map<std::string, TracedSource>& sources) {
  return Placer(raw, sources).place();
}

}  // namespace smart_tests
