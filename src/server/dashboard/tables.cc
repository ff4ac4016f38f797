#include "server/dashboard/tables.h"

#include <nlohmann/json.hpp>

#include "base/arguments.h"
#include "base/error.h"
#include "server/dashboard/links.h"

namespace smart_tests {

std::size_t page_offset(const Request& request) {
  const std::string text = request.parameter("page");
  const std::int64_t page = text.empty() ? 1 : about("page", [&] { return parse_positive(text); });
  return (std::min<std::int64_t>(INT32_MAX, page) - 1) * k_page_size;
}

Json pager_of(const Request& request, std::string_view anchor, bool has_more,
              const std::map<std::string, std::string>& onward) {
  const std::size_t page = 1 + (page_offset(request) / k_page_size);
  if (page == 1 && !has_more) return {};
  const auto link_to = [&](std::size_t number) {
    auto changes = onward;
    changes["page"] = std::to_string(number);
    for (auto& [name, value] : changes) value = number == 1 ? "" : value;
    return fmt::format("{}#{}", request.link_with(changes), anchor);
  };
  return {{"number", page},
          {"previous_href", page > 1 ? link_to(page - 1) : ""},
          {"next_href", has_more ? link_to(page + 1) : ""}};
}

Json search_form(const Request& request, std::string_view anchor) {
  return {{"anchor", anchor}, {"query", request.parameter("q")}, {"kept", kept_fields(request, {"q", "list"})}};
}

std::optional<Sorting> sorting_asked(const Request& request, std::span<const Column> columns) {
  const std::string key = request.parameter("sort");
  if (key.empty()) return std::nullopt;
  const auto column = std::ranges::find(columns, key, &Column::key);
  if (column == columns.end()) throw Error("there is no column '{}' to sort by", key);
  const std::string order = request.parameter("order");
  return Sorting{.column = static_cast<std::size_t>(column - columns.begin()),
                 .is_ascending = order.empty() ? !column->largest_first : order == "ascending"};
}

Json headings_of(const Request& request, std::string_view anchor, std::span<const Column> columns,
                 std::optional<Sorting> sorting) {
  const auto name_of = [](bool is_ascending) { return is_ascending ? "ascending" : "descending"; };
  Json headings = Json::array();
  for (const Column& column : columns) {
    const bool is_sorted = sorting && sorting->column == headings.size();
    const bool will_ascend = is_sorted ? !sorting->is_ascending : !column.largest_first;
    const std::string link =
        request.link_with({{"sort", std::string(column.key)}, {"order", name_of(will_ascend)}, {"page", ""}});
    headings.push_back({{"name", column.heading},
                        {"is_figure", column.is_figure},
                        {"sorted", is_sorted ? name_of(!will_ascend) : ""},
                        {"href", column.key.empty() ? "" : fmt::format("{}#{}", link, anchor)}});
  }
  return headings;
}

}  // namespace smart_tests
