#include <algorithm>
#include <utility>

#include "base/error.h"
#include "base/sorted.h"
#include "base/text.h"
#include "base/version.h"
#include "cli/command.h"
#include "execute/context.h"
#include "system/console.h"

namespace smart_tests {
namespace {

std::string roff(std::string_view text) {
  return "\\&" + replace_all(replace_all(replace_all(text, "\\", "\\e"), "-", "\\-"), "`", "");
}

std::string options_of(const Command& command) {
  std::string text;
  for (const auto& option : command.options) {
    if (!option.help.empty())
      text += fmt::format(".TP\n\\fB{}\\fR{}\n{}\n", roff(option.name),
                          option.value.empty() ? "" : " \\fI" + roff(option.value) + "\\fR", roff(option.help));
  }
  return text;
}

// Returns the manual's sections for a command and its children. A runner profile gets a section only if it has options
// of its own.
std::string sections_of(const Command& command, const std::string& above) {
  const std::string name = above + command.name;
  if (command.help.empty() || (command.run == nullptr && command.children.empty() && options_of(command).empty()))
    return "";
  const bool takes_profile = command.run != nullptr && !command.children.empty();
  const std::string arguments = takes_profile ? "PROFILE " + command.children.front().positionals : command.positionals;
  std::string text =
      fmt::format(".SS {}\n{}.\n{}", roff(trim(name + " " + arguments)), roff(command.help), options_of(command));
  for (const auto& child : command.children) text += sections_of(child, name + " ");
  return text;
}

int print_manual(Context& /*context*/) {
  const Command root = root_command();
  std::string text = fmt::format(
      ".TH SMART-TESTS 1 \"\" \"smart-tests {}\"\n.SH NAME\nsmart-tests \\- predictive test selection\n.SH SYNOPSIS\n"
      "\\fBsmart-tests\\fR \\fICOMMAND\\fR [\\fIOPTIONS\\fR]\n.SH DESCRIPTION\n{}\n.SH OPTIONS\n{}.SH COMMANDS\n",
      version(), roff(root.help), options_of(root));
  for (const auto& command : root.children) text += sections_of(command, "");
  print(text + ".SH SEE ALSO\nThe manual in share/doc/smart-tests has the settings, the environment and the rest.\n");
  return 0;
}

// Prints what may follow the words before the cursor. It prints nothing where an option's value is due, so that the
// shell offers files.
int print_completions(Context& context) {
  const Command root = root_command();
  const Command* command = &root;
  std::vector<OptionSpec> options = root.options;
  bool value_due = false;
  for (const auto& word : context.arguments().positionals) {
    if (word == "--") return 0;
    if (std::exchange(value_due, false)) continue;
    const auto option = std::ranges::find(options, word, &OptionSpec::name);
    value_due = option != options.end() && !option->value.empty();
    if (const auto child = std::ranges::find(command->children, word, &Command::name);
        child != command->children.end()) {
      command = &*child;
      append(options, command->options);
    }
  }
  std::string words = "--help\n";
  for (const auto& child : command->children) words += child.help.empty() ? "" : child.name + "\n";
  for (const auto& option : options) words += option.help.empty() ? "" : option.name + "\n";
  if (!value_due) print(words);
  return 0;
}

}  // namespace

Command manual_command() {
  return {.name = "manual", .run = print_manual};
}

Command complete_command() {
  return {.name = "complete", .positionals = "WORD...", .run = print_completions};
}

}  // namespace smart_tests
