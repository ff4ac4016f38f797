#include "domain/test_path.h"

#include <re2/re2.h>

#include <algorithm>
#include <utility>

#include "base/error.h"
#include "base/radix_sort.h"
#include "base/text.h"
#include "domain/file_names.h"

namespace smart_tests {
namespace {

void append_escaped(std::string& text, std::string_view value) {
  static constexpr auto k_is_mark = [] {
    std::array<bool, 256> table{};
    for (const unsigned char mark : {'%', '=', '#', '&'}) table.at(mark) = true;
    return table;
  }();
  const auto is_mark = [](unsigned char letter) { return k_is_mark[letter]; };
  for (const auto* mark = std::ranges::find_if(value, is_mark); mark != value.end();
       mark = std::ranges::find_if(value, is_mark)) {
    text.append(value.substr(0, mark - value.begin())).append(fmt::format("%{:02X}", static_cast<int>(*mark)));
    value.remove_prefix(mark + 1 - value.begin());
  }
  text += value;
}

void append_pair(std::string& text, std::string_view key, std::string_view value) {
  append_escaped(text, key);
  text += '=';
  append_escaped(text, value);
}

void append_component(std::string& text, std::string_view type, std::string_view name) {
  if (name.empty()) return;
  if (!text.empty()) text += '#';
  append_pair(text, type, name);
}

TestPath::Component parse_component(std::string_view text) {
  TestPath::Component component;
  if (text == "&") return component;
  bool leading = true;
  for (const auto pair : split(text, "&")) {
    const bool is_type_and_name = std::exchange(leading, false);
    if (is_type_and_name && text.starts_with('&')) continue;
    const auto sides = split(pair, "=");
    if (sides.size() != 2) throw Error("malformed test path: '{}' needs exactly one '='", pair);
    if (is_type_and_name) {
      component["type"] = percent_decoded(sides[0]);
      component["name"] = percent_decoded(sides[1]);
    } else {
      component[percent_decoded(sides[0])] = percent_decoded(sides[1]);
    }
  }
  return component;
}

std::vector<TestPath::Component> components_of(std::string_view text) {
  std::vector<TestPath::Component> all;
  if (text.empty()) return all;
  for (const auto component : split(text, "#")) all.push_back(parse_component(component));
  return all;
}

// Whether the text has only `type=name` components with nothing escaped, and so is already canonical.
bool is_plain(std::string_view text) {
  char last_mark = '#';
  bool after_mark = true;
  for (const char letter : text) {
    const bool mark = letter == '=' || letter == '#';
    if (letter == '%' || letter == '&' || (mark && (after_mark || letter == last_mark))) return false;
    if (mark) last_mark = letter;
    after_mark = mark;
  }
  return last_mark == '=' && !after_mark;
}

std::string format_component(TestPath::Component component) {
  std::erase_if(component, [](const auto& pair) { return pair.second.empty(); });
  std::string text;
  if (component.contains("type") && component.contains("name")) {
    append_pair(text, component["type"], component["name"]);
    component.erase("type");
    component.erase("name");
  }
  for (const auto& [key, value] : component) append_pair(text += '&', key, value);
  return text;
}

}  // namespace

TestPath TestPath::parse(std::string_view text) {
  if (is_plain(text)) return from_canonical(text);
  return from_components(components_of(text));
}

TestPath TestPath::from_components(const std::vector<Component>& components) {
  std::string whole;
  for (const auto& component : components) {
    const std::string text = format_component(component);
    if (!text.empty() && !whole.empty()) whole += '#';
    whole += text;
  }
  return from_canonical(whole);
}

TestPath TestPath::of_file(std::string_view file) {
  return file.empty() ? TestPath() : of_parts({{"file", file}});
}

TestPath TestPath::of_parts(std::initializer_list<Part> parts) {
  thread_local std::string text;
  text.clear();
  for (const auto& [type, name] : parts) append_component(text, type, name);
  return from_canonical(text);
}

TestPath& TestPath::add(std::string_view type, std::string_view name) {
  if (name.empty()) return *this;
  std::string longer = text();
  append_component(longer, type, name);
  return *this = from_canonical(longer);
}

std::vector<TestPath::Component> TestPath::components() const {
  return components_of(text());
}

std::string_view TestPath::prefix(std::size_t count) const {
  const std::string_view whole = text();
  std::size_t end = 0;
  for (; count > 0 && end != std::string::npos; --count) end = whole.find('#', end + 1);
  return whole.substr(0, end);
}

std::string_view TestPath::escaped_name_of(std::string_view type) const {
  for (std::string_view rest = text(); !rest.empty();) {
    const auto component = rest.substr(0, rest.find('#'));
    if (component.size() > type.size() && component[type.size()] == '=' && component.starts_with(type)) {
      const auto name = component.substr(type.size() + 1);
      return name.substr(0, name.find('&'));
    }
    rest.remove_prefix(std::min(rest.size(), component.size() + 1));
  }
  return {};
}

std::string TestPath::name_of(std::string_view type) const {
  return percent_decoded(escaped_name_of(type));
}

TestPath TestPath::moved_to(std::string_view file) const {
  const std::string old_file = this->file();
  if (old_file == file) return *this;
  // Taking a path apart is slow, and only a class's name can hold the file's a second time.
  if (const auto rest = text().substr(prefix(1).size());
      !file.empty() && text().starts_with("file=") && !rest.contains("#class=") && !rest.contains("#file="))
    return from_canonical(of_file(file).text() + rest);
  const std::string old_module = module_name(old_file);
  auto all = components();
  for (auto& component : all) {
    std::string& name = component["name"];
    if (component["type"] == "file" && name == old_file) name = file;
    if (component["type"] == "class" && (name == old_module || name.starts_with(old_module + "."))) {
      name.replace(0, old_module.size(), module_name(file));
    }
  }
  return from_components(all);
}

bool TestPath::may_be_helper() const {
  return depth() == 1 && is_source_file(file()) && !is_named_as_test(file());
}

std::string TestPath::stable_part() const {
  static const RE2 k_generated("0x[0-9a-fA-F]{6,}|[0-9a-fA-F]{8}(-[0-9a-fA-F]{4}){3}-[0-9a-fA-F]{12}|[0-9]{10,}");
  const std::size_t last = text().rfind('#') + 1;
  if (!std::string_view(text()).substr(last).starts_with("testcase=")) return text();
  std::string name = text().substr(last + std::string_view("testcase=").size());
  if (const auto parameters = name.find('['); parameters != 0 && parameters != std::string::npos && name.ends_with(']'))
    name.resize(parameters);
  if (std::ranges::count_if(name, [](char letter) { return letter >= '0' && letter <= '9'; }) >= 4)
    RE2::GlobalReplace(&name, k_generated, "*");
  return text().substr(0, last) + "testcase=" + name;
}

std::string TestPath::display() const {
  return percent_decoded(text());
}

void sort_unique(std::vector<TestPath>& paths) {
  if (!std::ranges::is_sorted(paths)) {
    using Keyed = std::pair<std::string_view, std::size_t>;
    std::vector<Keyed> keyed;
    keyed.reserve(paths.size());
    for (const auto& path : paths) keyed.emplace_back(path.text(), keyed.size());
    sort_by_text(keyed, [](const Keyed& key) { return key.first; });
    std::vector<TestPath> sorted;
    sorted.reserve(paths.size());
    for (const auto& [text, place] : keyed) sorted.push_back(std::move(paths[place]));
    paths = std::move(sorted);
  }
  paths.erase(std::unique(paths.begin(), paths.end()), paths.end());
}

}  // namespace smart_tests
