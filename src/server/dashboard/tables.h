#pragma once

// The controls of a long table: its pages, its search field, and the headings that sort it.

#include <algorithm>
#include <map>
#include <optional>
#include <span>
#include <string>
#include <string_view>

#include "domain/json.h"
#include "server/http.h"

namespace smart_tests {

constexpr std::size_t k_page_size = 50;

// The number of rows before the page that the query asks for. Throws Error if `page` is not a valid number.
std::size_t page_offset(const Request& request);

template <typename Item>
std::span<Item> page_at(std::span<Item> items, std::size_t offset) {
  items = items.subspan(std::min(offset, items.size()));
  return items.first(std::min(k_page_size, items.size()));
}

// Below, `anchor` is the id of the element that holds the table. Links lead there, so that it stays in view.

// The links to the previous and the next page. `onward` is added to the query of every page but the first.
Json pager_of(const Request& request, std::string_view anchor, bool has_more,
              const std::map<std::string, std::string>& onward = {});

Json search_form(const Request& request, std::string_view anchor);

struct Column {
  std::string_view key;  // Its name in the query, or empty if the table cannot be sorted by it.
  std::string_view heading;
  bool is_figure = false;
  bool largest_first = false;  // The direction of the first click.
};

struct Sorting {
  std::size_t column = 0;
  bool is_ascending = true;
};

// Gives nothing if the query leaves the order open. Throws Error if it names a column that is not there.
std::optional<Sorting> sorting_asked(const Request& request, std::span<const Column> columns);
Json headings_of(const Request& request, std::string_view anchor, std::span<const Column> columns,
                 std::optional<Sorting> sorting);

}  // namespace smart_tests
