#include "wire/native_calls.h"

#include <tuple>

#include "base/error.h"
#include "wire/native_codec.h"

namespace smart_tests {
namespace {

template <typename Value>
struct Owned {
  using Type = Value;
};

template <typename Item>
struct Owned<std::span<const Item>> {
  using Type = std::vector<Item>;
};

template <typename... Values>
std::tuple<Values...> arguments_from(std::string_view text) {
  const Json list = parse_json(text);
  std::tuple<Values...> values;
  try {
    std::size_t index = 0;
    // An older client may lack the last arguments, but never the first.
    const auto read_next = [&](auto& value) {
      if (index == 0 || index < list.size()) read(list.at(index), value);
      ++index;
    };
    std::apply([&](auto&... value) { (read_next(value), ...); }, values);
  } catch (const Json::exception& error) {
    throw Error("the arguments are not those of this call: {}", error.what());
  }
  return values;
}

template <typename Result, typename... Parameters>
std::string answer_of(const ServiceCall<Result(Parameters...)>& call, std::string_view text) {
  auto arguments = arguments_from<typename Owned<std::remove_cvref_t<Parameters>>::Type...>(text);
  if constexpr (std::is_void_v<Result>) {
    std::apply(call, std::move(arguments));
    return "null";
  } else {
    return json_text(write(std::apply(call, std::move(arguments))));
  }
}

std::vector<NativeCall> list_calls() {
  Service table;
  std::vector<NativeCall> calls;
  for_each_call([&](auto call_in) {
    const auto& row = call_in(table);
    calls.push_back(
        {.name = row.name,
         .scope = row.scope,
         .is_upload = row.scope == Scope::write && row.timeout == Timeout::bulk,
         .answer = [call_in](Service& service, std::string_view text) { return answer_of(call_in(service), text); }});
  });
  return calls;
}

}  // namespace

const std::vector<NativeCall>& native_calls() {
  static const std::vector<NativeCall> k_calls = list_calls();
  return k_calls;
}

ExportFilter export_filter_from(std::string_view arguments) {
  return std::get<0>(arguments_from<ExportFilter>(arguments));
}

std::string import_answer(const ImportCounts& counts) {
  return json_text(write(counts));
}

}  // namespace smart_tests
