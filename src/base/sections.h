#pragma once

// The format of every stored blob that holds structs. A blob has named sections, each with a version, and a section has
// a column for every field. docs/data.md specifies the bytes.
//
// Columns are found by name. A field that a blob lacks keeps its default, and one that this version does not know is
// passed over, so adding a field or a feature needs no migration. If the *meaning* of a section changes, raise its
// version and convert the stored blobs in a migration. A column of like values also compresses far better than rows.

#include <functional>
#include <map>
#include <ranges>
#include <span>

#include "base/packing.h"
#include "base/rare.h"

namespace smart_tests {

// Whether a type fits in a single column. A number, a text and a list of those do.
template <typename Value>
constexpr bool k_is_plain =
    std::is_arithmetic_v<Value> || std::is_enum_v<Value> || std::is_same_v<Value, std::string> || StoredAsText<Value>;
template <typename Item>
constexpr bool k_is_plain<std::vector<Item>> = k_is_plain<Item>;

template <typename Value>
concept FixedList = requires { typename std::tuple_size<Value>::type; };
template <typename Value>
concept RareValue = requires { typename Value::Held; };

// Builds a blob. The writer and the reader walk a value in the same way: in their private functions, `at(n)` gives the
// value in row n, and `name` is the column's name as far as it has been built.
class SectionWriter {
 public:
  void put(std::string_view section, const auto& value, std::uint32_t version = 1) {
    start(section, version);
    put_column("", 1, [&](std::size_t /*row*/) -> const auto& { return value; });
  }

  // Writes a section that is a list, with the result of `value_of` for each of the `rows`.
  void put_list(std::string_view section, const auto& rows, const auto& value_of) {
    using Value = std::remove_cvref_t<decltype(std::invoke(value_of, rows.front()))>;
    if constexpr (k_is_plain<Value>) {
      Packer packer;
      packer(rows.size());
      for (const auto& row : rows) packer(std::invoke(value_of, row));
      start(section, 1);
      add_column("", packer);
    } else {
      std::vector<Value> values;
      values.reserve(rows.size());
      for (const auto& row : rows) values.push_back(std::invoke(value_of, row));
      put(section, values);
    }
  }

  [[nodiscard]] std::string blob() const;

 private:
  struct Section {
    std::string name;
    std::uint32_t version = 0;
    Packer columns;
  };

  void start(std::string_view section, std::uint32_t version);
  void add_column(const std::string& name, const Packer& content);

  void put_column(const std::string& name, std::size_t rows, const auto& at) {
    using Value = std::remove_cvref_t<decltype(at(0))>;
    if (rows == 0) return;
    if constexpr (k_is_plain<Value>) {
      Packer packer;
      for (std::size_t n = 0; n < rows; ++n) packer(at(n));
      add_column(name, packer);
    } else if constexpr (Described<Value>) {
      for_each_field<Value>([&](auto field) {
        put_column(name + "." + field.name, rows, [&](std::size_t n) -> const auto& { return at(n).*field.pointer; });
      });
    } else if constexpr (FixedList<Value>) {
      Packer packer;
      for (std::size_t place = 0; place < std::tuple_size_v<Value>; ++place) {
        for (std::size_t n = 0; n < rows; ++n) packer(at(n)[place]);
      }
      add_column(name, packer);
    } else {
      put_lists(name, rows, at);
    }
  }

  // The lengths of the lists form one column. The items of all the lists together become the rows of further columns.
  void put_lists(const std::string& name, std::size_t rows, const auto& at) {
    const auto items_of = [](const auto& list) {
      if constexpr (RareValue<std::remove_cvref_t<decltype(list)>>) {
        return std::span(&list.value(), list.empty() ? 0 : 1);
      } else {
        return std::span(list);
      }
    };
    Packer lengths;
    for (std::size_t n = 0; n < rows; ++n) lengths(items_of(at(n)).size());
    add_column(name, lengths);
    std::vector<decltype(items_of(at(0)).data())> items;
    for (std::size_t n = 0; n < rows; ++n) {
      for (const auto& item : items_of(at(n))) items.push_back(&item);
    }
    put_column(name + "[]", items.size(), [&](std::size_t n) -> const auto& { return *items[n]; });
  }

  std::vector<Section> sections_;
};

// Reads a blob, which must outlive the reader. Throws StoreError on damaged input.
class SectionReader {
 public:
  explicit SectionReader(std::string_view blob);

  // Leaves `value` unchanged if the blob has no such section. Throws StoreError if the section has another version.
  void get(std::string_view section, auto& value, std::uint32_t version = 1) {
    if (open(section, version)) get_column("", 1, [&](std::size_t /*row*/) -> auto& { return value; });
  }

  template <typename Value>
  Value get(std::string_view section) {
    Value value{};
    get(section, value);
    return value;
  }

  // Reads a section that `put_list` wrote, and calls `take` with each of the `rows` and its value.
  template <typename Value>
  void get_list(std::string_view section, auto& rows, const auto& take) {
    // std::vector<bool> cannot give a reference to a bool to read into, so bools are read as bytes.
    auto values = get<std::vector<std::conditional_t<std::is_same_v<Value, bool>, std::uint8_t, Value>>>(section);
    if (!values.empty() && values.size() != rows.size()) throw_damaged_value();
    for (std::size_t n = 0; n < values.size(); ++n) take(rows[n], static_cast<Value>(std::move(values[n])));
  }

 private:
  struct Column {
    bool is_compressed = false;
    std::string_view content;
  };
  struct Section {
    std::uint32_t version = 0;
    std::map<std::string_view, Column> columns;
  };

  bool open(std::string_view section, std::uint32_t version);
  // Empty if the open section has no such column.
  [[nodiscard]] std::string column(const std::string& name) const;

  void get_column(const std::string& name, std::size_t rows, const auto& at) {
    using Value = std::remove_cvref_t<decltype(at(0))>;
    if (rows == 0) return;
    if constexpr (Described<Value>) {
      for_each_field<Value>([&](auto field) {
        get_column(name + "." + field.name, rows, [&](std::size_t n) -> auto& { return at(n).*field.pointer; });
      });
    } else if (const std::string bytes = column(name); !bytes.empty()) {
      Unpacker unpacker(bytes);
      if constexpr (k_is_plain<Value>) {
        for (std::size_t n = 0; n < rows; ++n) unpacker(at(n));
      } else if constexpr (FixedList<Value>) {
        // A list that has grown since it was stored keeps the defaults at its end.
        for (std::size_t place = 0; place < std::tuple_size_v<Value> && !unpacker.at_end(); ++place) {
          for (std::size_t n = 0; n < rows; ++n) unpacker(at(n)[place]);
        }
      } else {
        get_lists(name, rows, at, unpacker);
      }
    }
  }

  void get_lists(const std::string& name, std::size_t rows, const auto& at, Unpacker& lengths) {
    const auto sized = [](auto& list, std::size_t length) {
      if constexpr (RareValue<std::remove_cvref_t<decltype(list)>>) {
        return std::span(length == 0 ? nullptr : &list.edit(), std::min<std::size_t>(length, 1));
      } else {
        list.resize(length);
        return std::span(list);
      }
    };
    std::vector<decltype(sized(at(0), 0).data())> items;
    items.reserve(rows);
    for (std::size_t n = 0; n < rows; ++n) {
      std::size_t length = 0;
      lengths(length);
      for (auto& item : sized(at(n), length)) items.push_back(&item);
    }
    get_column(name + "[]", items.size(), [&](std::size_t n) -> auto& { return *items[n]; });
  }

  std::map<std::string_view, Section> sections_;
  const Section* open_ = nullptr;
};

// A blob with a section for each field of a described struct.
template <Described Value>
std::string pack_sections(const Value& value) {
  SectionWriter writer;
  for_each_field<Value>([&](auto field) { writer.put(field.name, value.*field.pointer); });
  return writer.blob();
}

template <Described Value>
Value unpack_sections(std::string_view blob) {
  SectionReader reader(blob);
  Value value{};
  for_each_field<Value>([&](auto field) { reader.get(field.name, value.*field.pointer); });
  return value;
}

// A blob with a single section.
std::string pack_section(std::string_view section, const auto& value) {
  SectionWriter writer;
  writer.put(section, value);
  return writer.blob();
}

}  // namespace smart_tests
