#include "domain/test_path.h"

#include <re2/re2.h>

#include <algorithm>
#include <utility>

#include "base/error.h"
#include "base/text.h"
#include "domain/file_names.h"

namespace smart_tests {
namespace {

void append_escaped(std::string& text, std::string_view value) {
  const auto is_mark = [](char letter) { return letter == '%' || letter == '=' || letter == '#' || letter == '&'; };
  for (const auto* mark = std::ranges::find_if(value, is_mark); mark != value.end();
       mark = std::ranges::find_if(value, is_mark)) {
    text.append(value.begin(), mark).append(fmt::format("%{:02X}", static_cast<int>(*mark)));
    value.remove_prefix(mark + 1 - value.begin());
  }
  text += value;
}

void append_pair(std::string& text, std::string_view key, std::string_view value) {
  append_escaped(text, key);
  text += '=';
  append_escaped(text, value);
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

// Only `type=name` components, with nothing escaped: it is canonical as it stands.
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
  return is_plain(text) ? from_canonical(text) : from_components(from_canonical(text).components());
}

TestPath TestPath::from_components(const std::vector<Component>& components) {
  TestPath path;
  for (const auto& component : components) {
    const std::string text = format_component(component);
    if (!text.empty() && !path.empty()) path.text_ += '#';
    path.text_ += text;
  }
  return path;
}

TestPath TestPath::of_file(std::string_view file) {
  TestPath path;
  path.add("file", file);
  return path;
}

TestPath TestPath::from_canonical(std::string_view text) {
  TestPath path;
  path.text_ = text;
  return path;
}

TestPath& TestPath::add(std::string_view type, std::string_view name) {
  if (name.empty()) return *this;
  // Of just the right size, since there may be millions.
  std::string longer;
  longer.reserve(text_.size() + type.size() + name.size() + 2);
  if (!empty()) longer.append(text_).append("#");
  append_pair(longer, type, name);
  text_ = std::move(longer);
  return *this;
}

std::size_t TestPath::depth() const {
  return empty() ? 0 : std::ranges::count(text_, '#') + 1;
}

std::vector<TestPath::Component> TestPath::components() const {
  std::vector<Component> all;
  if (empty()) return all;
  for (const auto text : split(text_, "#")) all.push_back(parse_component(text));
  return all;
}

std::string_view TestPath::prefix(std::size_t count) const {
  std::size_t end = 0;
  for (; count > 0 && end != std::string::npos; --count) end = text_.find('#', end + 1);
  return std::string_view(text_).substr(0, end);
}

std::string TestPath::name_of(std::string_view type) const {
  for (std::string_view rest = text_; !rest.empty();) {
    const auto component = before_first(rest, "#");
    if (before_first(component, "=") == type)
      return percent_decoded(before_first(component.substr(type.size() + 1), "&"));
    rest.remove_prefix(std::min(rest.size(), component.size() + 1));
  }
  return {};
}

TestPath TestPath::moved_to(std::string_view file) const {
  const std::string old_file = this->file();
  if (old_file == file) return *this;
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
  const std::size_t last = text_.rfind('#') + 1;
  if (!std::string_view(text_).substr(last).starts_with("testcase=")) return text_;
  std::string name = text_.substr(last + std::string_view("testcase=").size());
  if (const auto parameters = name.find('['); parameters != 0 && parameters != std::string::npos && name.ends_with(']'))
    name.resize(parameters);
  if (std::ranges::count_if(name, [](char letter) { return letter >= '0' && letter <= '9'; }) >= 4)
    RE2::GlobalReplace(&name, k_generated, "*");
  return text_.substr(0, last) + "testcase=" + name;
}

std::string TestPath::display() const {
  return percent_decoded(text_);
}

}  // namespace smart_tests
