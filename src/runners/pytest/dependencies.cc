#include "runners/pytest/dependencies.h"

#include <map>

#include "base/text.h"
#include "reports/json_fields.h"

namespace smart_tests {

std::vector<std::pair<std::string, std::string>> pytest_dependencies(const Json& marked) {
  // A test is known by the name that its marker gives, or else by its node id from the root, its module or its class.
  std::multimap<std::string, std::string> ids_by_name;
  for (const auto& test : marked) {
    const std::string id = text_in(test, "id");
    const std::string node = text_in(test, "nodeid");
    if (const std::string name = text_in(test, "name"); !name.empty()) {
      ids_by_name.emplace(name, id);
      continue;
    }
    ids_by_name.emplace(node, id);
    for (auto at = node.find("::"); at < node.find('['); at = node.find("::", at + 2))
      ids_by_name.emplace(node.substr(at + 2), id);
  }
  std::vector<std::pair<std::string, std::string>> pairs;
  for (const auto& test : marked) {
    const std::string id = text_in(test, "id");
    const bool across_files = text_in(test, "scope") == "session" || text_in(test, "scope") == "package";
    for (const auto& name : texts_in(test, "depends")) {
      const auto [first, last] = ids_by_name.equal_range(name);
      for (auto each = first; each != last; ++each) {
        if (across_files || before_first(each->second, "::") == before_first(id, "::"))
          pairs.emplace_back(id, each->second);
      }
    }
  }
  return pairs;
}

}  // namespace smart_tests
