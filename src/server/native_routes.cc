#include "base/error.h"
#include "base/sorted.h"
#include "server/request_parts.h"
#include "server/routes.h"
#include "wire/history_file.h"
#include "wire/native_calls.h"

namespace smart_tests {
namespace {

constexpr std::array k_calls_needing_client{"test_sessions", "subset",   "subset-of-known-list",
                                            "slice",         "take-job", "take-batch"};

Response export_history(Exchange& exchange) {
  Response response{.content_type = "application/gzip", .folder = std::make_shared<ScratchFolder>()};
  response.file = response.folder->new_path("export.gz");
  HistoryWriter writer(response.file);
  exchange.service.admin.export_sessions(export_filter_from(exchange.request.body),
                                         [&](const SessionRecord& record) { writer.write(record); });
  writer.commit();
  return response;
}

Response import_history(Exchange& exchange) {
  if (exchange.request.body_file.empty()) throw Error("the body must be a history file");
  HistoryReader reader(exchange.request.body_file, std::nullopt);
  return {.body = import_answer(exchange.service.admin.import_sessions([&] { return reader.next(); }))};
}

Response take_part(Exchange& exchange) {
  keep_part(exchange.service, exchange.request);
  return {.body = "null"};
}

}  // namespace

std::vector<Route> native_routes() {
  std::vector routes{
      workspace_route("POST", "/native/part", Scope::write, take_part, Lane::upload),
      workspace_route("POST", "/native/export", Scope::read, export_history, Lane::archive),
      workspace_route("POST", "/native/import", Scope::write, import_history, Lane::archive, Intake::file)};
  for (const auto& call : native_calls()) {
    const auto handle = [&call](Exchange& exchange) {
      return Response{.body = call.answer(exchange.service, exchange.request.body)};
    };
    routes.push_back(workspace_route("POST", "/native/" + call.name, call.scope, handle,
                                     call.is_upload ? Lane::upload : Lane::quick));
    routes.back().needs_client = contains(k_calls_needing_client, call.name);
  }
  return routes;
}

}  // namespace smart_tests
