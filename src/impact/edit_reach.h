#pragma once

// Finds the tests that an edit can affect.
//
// An edit inside a traced function affects the tests that executed it. Any other code runs on import, or is newer than
// the traces. Then the names that it defines are followed to the blocks that mention them, and each of those is treated
// as if it were edited. Where that leads nowhere, any test may be affected.

#include <deque>
#include <set>
#include <span>

#include "impact/traced_code.h"

namespace smart_tests {

class EditReach {
 public:
  // An edit that leads to more than `most_steps` blocks is taken to affect every test.
  explicit EditReach(TracedCode& code, std::size_t most_steps = 20'000)
      : code_(code), tests_(code.no_tests()), direct_(code.no_tests()), most_steps_(most_steps) {}

  void add_edit(const std::string& path, const Edit& edit);
  // For an edit that cannot be placed within its file.
  void add_whole_file(const std::string& path);
  // For any edit of a file that tests have read.
  void add_readers(const std::string& path);
  // For a file that tests may look at without opening it, or find by its name.
  void add_tests_that_name(std::string_view name);
  // Adds one test that loads the file, unless there is one already, since an edit may keep the file from loading at
  // all.
  void add_a_loader(const std::string& path);

  [[nodiscard]] const TestSet& tests() const { return tests_; }
  // Those that have themselves executed an edited function, or read an edited file.
  [[nodiscard]] const TestSet& direct() const { return direct_; }
  [[nodiscard]] std::size_t steps() const { return seen_.size(); }
  void include(const TestSet& tests) { tests_ |= tests; }

 private:
  enum class Uses : std::uint8_t {
    all,
    in_its_file,
    of_a_class,  // What is inside a class makes no difference to code that only compares with it.
  };
  struct Place {
    const std::string* path;
    Edit edit;
  };

  void work_off();
  void visit(const std::string& path, const Edit& edit);
  void visit_documentation(const std::string& path, const Edit& edit);
  void visit_import(const std::string& path, const Edit& edit);
  void visit_on_import(const std::string& path, const Edit& edit);
  void visit_test_code(const std::string& path, const Edit& edit, BlockId owner);
  void visit_definition(const std::string& path, const Edit& edit, BlockId owner);
  void visit_compiled(const std::string& path, const Edit& edit);
  bool visit_go(const std::string& path, const Edit& edit);
  bool visit_ruby(const std::string& path, const Edit& edit);
  bool follow_variables(const std::string& path, const Outline& outline, BlockId statement);
  bool stays_in_a_function(const std::string& path, const Edit& edit);
  bool is_only_called_by_name(const Outline& outline, BlockId method);

  void add_side_effects(const std::string& path, const Edit& edit);
  void add_onlookers(const Outline& outline, BlockId definition);
  void add_importers_of_all(const std::string& path);
  void add_lists_of_subclasses(std::string_view header);
  void add_registries(std::string_view text);
  void follow_variables_changed_by(const Mention& function);
  void add_effects_of_importing(const std::string& path, const Edit& edit);
  void add_mentions_in_tests(std::string_view name);
  bool has_foreign_base(const Outline& outline, BlockId type);

  void add_users(const Users& users, const std::string& path);
  void add_module(const std::string& path);
  bool add_class(const std::string& path, const Outline& outline, BlockId type);
  void add_new_callers(std::string_view name, bool was_unused);
  // Returns whether anything uses the name, apart from its definition in `path` and imports.
  bool follow(std::string_view name, const std::string& path, Uses uses = Uses::all);
  bool means_another(std::span<const Mention> own, std::string_view name, const std::string& path);
  void enqueue(const Mention& mention);
  void widen(const std::string& path);

  TracedCode& code_;
  TestSet tests_;
  TestSet direct_;
  std::size_t most_steps_;
  std::deque<Place> waiting_;
  std::set<std::tuple<const Outline*, BlockId, bool>> seen_;
  std::set<std::pair<const Outline*, BlockId>> classes_;
  std::set<std::string, std::less<>> modules_;
};

}  // namespace smart_tests
