// The page on which an admin makes and revokes tokens.

#include <algorithm>

#include "base/digest.h"
#include "base/error.h"
#include "server/dashboard/page.h"
#include "server/dashboard/tables.h"
#include "server/dashboard/values.h"
#include "service/lookup.h"

namespace smart_tests {
namespace {

// Without this token, nobody could manage the workspace from a browser or a client.
bool is_own_last_admin_key(const Grant& grant, std::span<const TokenInfo> tokens, const std::string& id) {
  return id == grant.token && std::ranges::none_of(tokens, [&](const TokenInfo& other) {
           return other.id != id && other.scope == Scope::admin && other.revoked_at == 0;
         });
}

void revoke(Visit& visit, const std::string& id) {
  visit.service.in(Access::write, [&](Store) {
    if (is_own_last_admin_key(visit.grant, visit.service.admin.tokens(), id))
      throw Error("this is the last admin token, and you are signed in with it: create another first");
    visit.service.admin.revoke_token(id);
  });
}

// Gives "" if this form has been sent before, as it is on a reload. The key is not stored, so it cannot be repeated.
std::string create_once(Visit& visit) {
  const Request& request = visit.request;
  if (request.form("once").empty()) throw Error("this form is out of date; load the page again");
  std::string key;
  visit.service.idempotently("token-form-" + sha256_hex(request.body), [&] {
    key = visit.service.admin.create_token(scope_named(request.form("scope")), request.form("label"));
    return std::string("created");
  });
  return key;
}

}  // namespace

Page tokens_page(Visit& visit) {
  auto tokens = visit.grant.scope == Scope::admin ? visit.service.admin.tokens() : std::vector<TokenInfo>();
  std::ranges::reverse(tokens);
  const std::size_t offset = page_offset(visit.request);
  Json values{{"any", !tokens.empty()},
              {"once", new_uid()},
              {"tokens_href", "/tokens"},
              {"pager", pager_of(visit.request, "list", tokens.size() > offset + k_page_size)}};
  for (const auto& token : page_at(std::span(tokens), offset)) {
    const bool may_be_revoked = token.revoked_at == 0 && !is_own_last_admin_key(visit.grant, tokens, token.id);
    values["tokens"].push_back({{"id", token.id},
                                {"label", token.label},
                                {"scope", scope_name(token.scope)},
                                {"created", when(token.created_at)},
                                {"is_own", token.id == visit.grant.token},
                                {"revoke_href", may_be_revoked ? visit.request.link_with({{"revoke", token.id}}) : ""},
                                {"revoked", token.revoked_at == 0 ? "" : when(token.revoked_at)}});
    if (may_be_revoked && token.id == visit.request.parameter("revoke")) {
      Json asked = values["tokens"].back();
      values["to_revoke"] = std::move(asked);
    }
  }
  return {.name = "tokens", .title = "Tokens", .values = std::move(values)};
}

Page change_tokens(Visit& visit) {
  if (visit.request.form("action") == "revoke") {
    revoke(visit, visit.request.form("id"));
    return redirect_to(visit, "/tokens");
  }
  const std::string key = create_once(visit);
  Page page = tokens_page(visit);
  page.values.update({{"key", key}, {"is_repeated", key.empty()}});
  return page;
}

}  // namespace smart_tests
