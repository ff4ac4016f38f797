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
    std::apply([&](auto&... value) { (read(list.at(index++), value), ...); }, values);
  } catch (const Json::exception& error) {
    throw Error("the arguments are not those of this call: {}", error.what());
  }
  return values;
}

template <typename Result, typename... Parameters>
NativeCall native(const char* name, Scope scope, Result (Service::*method)(Parameters...)) {
  return {.name = name, .scope = scope, .answer = [method](Service& service, std::string_view text) -> std::string {
            auto arguments = arguments_from<typename Owned<std::remove_cvref_t<Parameters>>::Type...>(text);
            const auto call = [&](auto&... values) { return (service.*method)(std::move(values)...); };
            if constexpr (std::is_void_v<Result>) {
              std::apply(call, arguments);
              return "null";
            } else {
              return json_text(write(std::apply(call, arguments)));
            }
          }};
}

}  // namespace

const std::vector<NativeCall>& native_calls() {
  using enum Scope;
  static const std::vector<NativeCall> k_calls{native("verify", read, &Service::verify),
                                               native("missing-commits", read, &Service::missing_commits),
                                               native("commits", write, &Service::record_commits),
                                               native("builds", write, &Service::record_build),
                                               native("find-build", read, &Service::find_build),
                                               native("alias", write, &Service::set_alias),
                                               native("find-aliases", read, &Service::aliases),
                                               native("full-run-commits", read, &Service::full_run_commits),
                                               native("test_sessions", write, &Service::record_session),
                                               native("find-session", read, &Service::find_session),
                                               native("previous-tests", read, &Service::previous_tests),
                                               native("candidates", read, &Service::candidates_of),
                                               native("subset", write, &Service::subset),
                                               native("slice", write, &Service::split_subset),
                                               native("find-subset", read, &Service::find_subset),
                                               native("events", write, &Service::record_tests),
                                               native("attachments", write, &Service::record_attachments),
                                               native("stats", read, &Service::session_stats),
                                               native("suites", read, &Service::suites),
                                               native("count-sessions", read, &Service::count_sessions),
                                               native("models", read, &Service::inspect_models),
                                               native("marks", read, &Service::marks),
                                               native("put-marks", write, &Service::put_marks),
                                               native("remove-marks", write, &Service::remove_marks),
                                               native("reported-tags", read, &Service::reported_tags),
                                               native("find-source-map", read, &Service::stored_source_map),
                                               native("source-map", write, &Service::record_source_map),
                                               native("take-job", write, &Service::take_job),
                                               native("report-job", write, &Service::report_job),
                                               native("gate", read, &Service::gate),
                                               native("report", read, &Service::session_report),
                                               native("flake-suspects", read, &Service::flake_suspects),
                                               native("health", read, &Service::test_health),
                                               native("results", read, &Service::test_results),
                                               native("trends", read, &Service::trends),
                                               native("settings", admin, &Service::settings),
                                               native("configure", admin, &Service::configure),
                                               native("prune", admin, &Service::prune),
                                               native("create-token", admin, &Service::create_token),
                                               native("tokens", admin, &Service::tokens),
                                               native("revoke-token", admin, &Service::revoke_token)};
  return k_calls;
}

ExportFilter export_filter_from(std::string_view arguments) {
  return std::get<0>(arguments_from<ExportFilter>(arguments));
}

std::string import_answer(const ImportCounts& counts) {
  return json_text(write(counts));
}

}  // namespace smart_tests
