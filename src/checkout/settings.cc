#include "checkout/settings.h"

#include <toml++/toml.h>

#include "base/error.h"
#include "base/sorted.h"
#include "base/text.h"
#include "domain/goal.h"
#include "domain/tags.h"
#include "system/files.h"

namespace smart_tests {
namespace {

std::string place_of(const toml::node& node, std::string_view key) {
  return fmt::format("{}:{}: {}", k_settings_file, node.source().begin.line, key);
}

std::string text_at(const toml::node& node, std::string_view key) {
  if (!node.is_string()) throw Error("{} must be text in quotes", place_of(node, key));
  return node.as_string()->get();
}

bool switch_at(const toml::node& node, std::string_view key) {
  if (!node.is_boolean()) throw Error("{} must be true or false", place_of(node, key));
  return node.as_boolean()->get();
}

const toml::table& table_at(const toml::node& node, std::string_view key) {
  if (!node.is_table()) throw Error("{} must be a table", place_of(node, key));
  return *node.as_table();
}

std::vector<std::string> patterns_at(const toml::node& node, std::string_view key) {
  if (!node.is_array())
    throw Error(R"({} must be a list of patterns, such as ["tests/smoke/**"])", place_of(node, key));
  std::vector<std::string> patterns;
  for (const auto& item : *node.as_array()) {
    if (trim(patterns.emplace_back(text_at(item, key))).empty())
      throw Error("{} holds an empty pattern", place_of(item, key));
  }
  return patterns;
}

std::vector<std::string> test_patterns_at(const toml::node& node, std::string_view key) {
  auto patterns = patterns_at(node, key);
  about(place_of(node, key), [&] { return TestPatterns(patterns); });
  return patterns;
}

KeptOutput kept_output_at(const toml::node& node, std::string_view key) {
  const std::string word = text_at(node, key);
  return about(place_of(node, key), [&] { return parse_kept_output(word); });
}

std::vector<std::string> names_at(const toml::node& node, std::string_view key) {
  if (!node.is_array()) throw Error(R"({} must be a list of names, such as ["unit", "e2e"])", place_of(node, key));
  std::vector<std::string> names;
  for (const auto& name : *node.as_array()) names.push_back(text_at(name, key));
  return names;
}

void read_rule(std::string_view key, const toml::node& node, Rules& rules) {
  if (key == "run_all") {
    rules.run_all = patterns_at(node, key);
  } else if (key == "learning_runs") {
    const std::string share = text_at(node, key);
    rules.learning_share = about(place_of(node, key), [&] { return parse_percent(share); });
  } else if (key == "namesakes_are_retries") {
    rules.namesakes_are_retries = switch_at(node, key);
  } else if (key == "traces") {
    rules.traces = switch_at(node, key);
  } else if (key == "critical_tag") {
    const std::string tag = text_at(node, key);
    rules.critical_tag = about(place_of(node, key), [&] { return normal_tag(tag); });
  } else if (key == "tags") {
    for (const auto& entry : table_at(node, key)) {
      const std::string tag = about(place_of(entry.second, key), [&] { return normal_tag(entry.first); });
      append(rules.tags[tag], test_patterns_at(entry.second, tag));
    }
  } else if (key == "paths") {
    for (const auto& [files, tests] : table_at(node, key))
      append(rules.paths[std::string(files.str())], test_patterns_at(tests, files));
  } else if (key == "routes") {
    for (const auto& [url, files] : table_at(node, key)) {
      if (!url.str().starts_with('/'))
        throw Error(R"({} must be the path of a URL, such as "/cart/:id")", place_of(files, url));
      append(rules.routes[std::string(url.str())], patterns_at(files, url));
    }
  } else {
    throw Error("{} is not a setting here", place_of(node, key));
  }
}

RunTemplate read_template(const toml::table& table) {
  RunTemplate run;
  const std::map<std::string_view, std::vector<std::string>*> lists{
      {"command", &run.command}, {"arguments", &run.arguments}, {"list", &run.list},          {"paths", &run.paths},
      {"reports", &run.reports}, {"setup", &run.setup},         {"base_urls", &run.base_urls}};
  const std::map<std::string_view, std::string*> texts{{"suite", &run.suite}, {"folder", &run.folder}};
  for (const auto& [key, node] : table) {
    if (texts.contains(key)) {
      *texts.at(key) = text_at(node, key);
      continue;
    }
    if (!lists.contains(key)) throw Error("{} is not a setting here", place_of(node, key));
    if (!node.is_array())
      throw Error(R"({} must be a list of words, such as ["npx", "mocha"]: there is no shell)", place_of(node, key));
    for (const auto& word : *node.as_array()) lists.at(key)->push_back(text_at(word, key));
  }
  return run;
}

toml::table parse_file(const std::string& path) {
  try {
    return toml::parse(read_text(path));
  } catch (const toml::parse_error& error) {
    throw Error("{}:{}: {}", k_settings_file, error.source().begin.line, error.description());
  }
}

}  // namespace

const Rules& Settings::rules_for(const std::string& suite) const {
  const auto own = suites.find(suite);
  return own != suites.end() ? own->second : rules;
}

Settings load_settings(const std::string& root) {
  Settings settings;
  const std::string path = root + "/" + k_settings_file;
  if (!is_file(path)) return settings;
  const toml::table file = parse_file(path);
  for (const auto& [key, node] : file) {
    if (key == "default_branch") {
      settings.default_branch = text_at(node, key);
    } else if (key == "required_suites") {
      settings.required_suites = names_at(node, key);
    } else if (key == "keep_output") {
      settings.kept_output = kept_output_at(node, key);
    } else if (key == "run") {
      for (const auto& [profile, table] : table_at(node, key))
        settings.runs[std::string(profile.str())] = read_template(table_at(table, profile));
    } else if (key != "suites") {
      read_rule(key, node, settings.rules);
    }
  }
  if (const toml::node* suites = file.get("suites")) {
    for (const auto& [name, table] : table_at(*suites, "suites")) {
      Rules& rules = settings.suites[std::string(name.str())] = settings.rules;
      for (const auto& [key, node] : table_at(table, name)) read_rule(key, node, rules);
    }
  }
  return settings;
}

}  // namespace smart_tests
