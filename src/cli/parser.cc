// This is the only file that includes CLI11, because CLI11 is slow to compile.

#include "cli/parser.h"

#include <CLI/CLI.hpp>
#include <algorithm>
#include <utility>

#include "base/edit_distance.h"
#include "base/sorted.h"
#include "base/text.h"
#include "base/version.h"
#include "system/console.h"

namespace smart_tests {
namespace {

constexpr const char* k_positionals = "arguments";

// Declares a command to CLI11. There are hundreds of subcommands, so only those that are among `words` are declared.
void declare(CLI::App& app, const Command& command, std::span<char*> words) {
  app.fallthrough()->allow_extras()->require_subcommand(0, 1)->set_help_flag();
  for (const auto& spec : command.options) {
    CLI::Option* option =
        spec.value.empty() ? app.add_flag(spec.name)->disable_flag_override() : app.add_option(spec.name)->expected(1);
    option->multi_option_policy(CLI::MultiOptionPolicy::TakeAll);
  }
  if (!command.positionals.empty())
    app.add_option(k_positionals)
        ->expected(1, -1)
        ->allow_extra_args()
        ->multi_option_policy(CLI::MultiOptionPolicy::TakeAll);
  for (const auto& child : command.children) {
    if (contains(words, child.name)) declare(*app.add_subcommand(child.name), child, words);
  }
}

std::string help_row(std::string_view term, std::string_view help) {
  constexpr std::size_t k_width = 34;
  if (term.size() >= k_width) return fmt::format("  {}\n  {:{}}{}\n", term, "", k_width, help);
  return fmt::format("  {:{}}{}\n", term, k_width, help);
}

std::string help_for(const std::vector<const Command*>& chain) {
  const Command& last = *chain.back();
  const char* child_kind = last.run != nullptr ? "PROFILE" : "COMMAND";
  std::string text = "Usage:";
  for (const Command* command : chain) text += " " + command->name;
  text += fmt::format("{} [OPTIONS] {}", last.children.empty() ? "" : fmt::format(" {}", child_kind), last.positionals);
  text = fmt::format("{}\n\n{}\n", trim(text), last.help);
  if (!last.children.empty()) text += last.run != nullptr ? "\nProfiles:\n" : "\nCommands:\n";
  for (const auto& child : last.children) text += child.help.empty() ? "" : help_row(child.name, child.help);
  text += "\nOptions:\n";
  for (auto command = chain.rbegin(); command != chain.rend(); ++command) {
    for (const auto& option : (*command)->options) {
      if (!option.help.empty()) text += help_row(trim(option.name + " " + option.value), option.help);
    }
  }
  return text + help_row("-h, --help", "Show this help");
}

[[noreturn]] void refuse(std::string_view word, const std::vector<const Command*>& chain) {
  const bool is_option = word.starts_with('-');
  if (is_option) word = before_first(word, "=");
  std::vector<std::string> known;
  std::string command_line;
  for (const Command* command : chain) {
    command_line += command->name + " ";
    if (contains(command->not_built, word)) throw Error("{} is not supported by this version of smart-tests", word);
    for (const auto& option : command->options) known.push_back(option.name);
  }
  if (is_option && contains(known, word)) throw Error("{} must come after the command that it belongs to", word);
  for (const auto& child : chain.back()->children) known.push_back(child.name);
  const auto distance = [&](const std::string& name) { return edit_distance(word, name); };
  const std::string nearest = std::ranges::min(known, {}, distance);
  const char* kind = chain.back()->children.empty() ? "unexpected argument" : "unknown command";
  if (!chain.back()->children.empty() && chain.back()->run != nullptr) kind = "unknown or unsupported runner profile";
  throw Error("{} '{}'; {}", is_option ? "unknown option" : kind, word,
              distance(nearest) <= std::min<std::size_t>(4, word.size() / 2)
                  ? fmt::format("did you mean {}?", nearest)
                  : fmt::format("see `{}--help`", command_line));
}

void collect(CLI::App& app, const Command& command, std::vector<const Command*>& chain, Invocation& invocation) {
  chain.push_back(&command);
  if (command.run != nullptr) invocation.run = command.run;
  for (const auto& spec : command.options) {
    if (const CLI::Option* option = app.get_option(spec.name); !option->empty())
      invocation.arguments.options[spec.name] = option->results();
  }
  if (!command.positionals.empty()) invocation.arguments.positionals = app.get_option(k_positionals)->results();
  for (CLI::App* chosen : app.get_subcommands()) {
    invocation.arguments.command.push_back(chosen->get_name());
    collect(*chosen, *std::ranges::find(command.children, chosen->get_name(), &Command::name), chain, invocation);
  }
}

}  // namespace

Invocation parse_command_line(const Command& root, std::span<char*> words) {
  CLI::App app;
  declare(app, root, words);
  const CLI::Option* help = app.add_flag("-h,--help");
  const auto dashes = std::ranges::find(words, std::string_view("--"));
  try {
    app.parse(static_cast<int>(dashes - words.begin()), words.data());
  } catch (const CLI::ParseError& error) {
    throw Error("{}", error.what());
  }
  Invocation invocation;
  std::vector<const Command*> chain;
  collect(app, root, chain, invocation);
  if (!help->empty()) return {.text = help_for(chain)};
  if (invocation.arguments.has("--version")) return {.text = fmt::format("smart-tests-cli {}\n", version())};
  for (const auto& word : app.remaining(true)) refuse(word, chain);
  for (const char* word : std::span(std::min(dashes + 1, words.end()), words.end())) {
    if (chain.back()->positionals.empty()) refuse(word, chain);
    invocation.arguments.positionals.emplace_back(word);
  }
  if (chain.back()->children.empty()) return invocation;
  complain(chain.back()->run != nullptr ? "a runner profile is required" : "a command is required");
  return {.text = help_for(chain), .exit_code = 1};
}

}  // namespace smart_tests
