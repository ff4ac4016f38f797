#include <algorithm>

#include "base/error.h"
#include "cli/command.h"
#include "cli/output/table.h"
#include "cli/values.h"
#include "execute/context.h"
#include "service/databases.h"
#include "system/console.h"

namespace smart_tests {
namespace {

// Returns a service for each workspace to manage. A client with a token, which must be an admin's, goes through the
// server. Otherwise the database is opened directly.
std::vector<std::shared_ptr<Service>> services_of(Context& context, IfMissing if_missing) {
  const auto named = context.arguments().value("--workspace");
  if (context.is_client() && !context.key().empty()) {
    if (named && named != workspace_of_key(context.key()))
      throw Error("--workspace: a token manages only its own workspace; for others, use --database on the server");
    return {std::shared_ptr<Service>(std::shared_ptr<Service>(), &context.service())};
  }
  if (if_missing == IfMissing::create && !named) throw Error("--workspace is required, as ORG/NAME");
  std::vector<std::shared_ptr<Service>> services;
  for (const auto& name : named ? std::vector{*named} : workspaces_in(context.database()))
    services.push_back(open_workspace(context.database(), name, if_missing));
  return services;
}

int create(Context& context) {
  const Scope scope = scope_named(choice_of(context.arguments(), "--scope", {"write", "read", "admin"}));
  if (context.dry_run()) return 0;
  const std::string key = services_of(context, IfMissing::create)
                              .front()
                              ->admin.create_token(scope, context.arguments().value("--label").value_or(""));
  say(fmt::format("Created the {} token {:.{}}. Its key is shown only this once.", scope_name(scope),
                  digest_of_key(key), k_token_id_length));
  print(key + "\n");
  return 0;
}

int list(Context& context) {
  TableRows rows{{"ID", "Workspace", "Scope", "Label", "Created", "Revoked"}};
  for (const auto& service : services_of(context, IfMissing::refuse)) {
    for (const auto& token : service->admin.tokens())
      rows.push_back({token.id, token.workspace, std::string(scope_name(token.scope)), token.label,
                      format_timestamp(token.created_at),
                      token.revoked_at == 0 ? "" : format_timestamp(token.revoked_at)});
  }
  print(markdown_table(std::move(rows)));
  return 0;
}

int revoke(Context& context) {
  if (context.arguments().positionals.size() != 1)
    throw Error("name one token, by its id from `token list` or by its key");
  const std::string& given = context.arguments().positionals.front();
  const std::string id = workspace_of_key(given) ? digest_of_key(given).substr(0, k_token_id_length) : given;
  for (const auto& service : services_of(context, IfMissing::refuse)) {
    const auto tokens = service->admin.tokens();
    if (std::ranges::find(tokens, id, &TokenInfo::id) == tokens.end()) continue;
    if (!context.dry_run()) service->admin.revoke_token(id);
    say(fmt::format("{} token {}", context.dry_run() ? "Would revoke" : "Revoked", id));
    return 0;
  }
  throw Error("there is no such token: see `token list`");
}

}  // namespace

Command token_command() {
  return {
      .name = "token",
      .help = "Manage the keys to a server's workspaces",
      .options = {{"--workspace", "ORG/NAME", "The workspace; `create` makes it if need be"}, database_option()},
      .children = {{.name = "create",
                    .help = "Print a new key",
                    .options = {{"--scope", "SCOPE", "read; write, which also selects and records; or admin (write)"},
                                {"--label", "TEXT", "What it is for"}},
                    .run = create},
                   {.name = "list", .help = "List the tokens, without their keys", .run = list},
                   {.name = "revoke", .help = "Make a token useless", .positionals = "ID", .run = revoke}}};
}

}  // namespace smart_tests
