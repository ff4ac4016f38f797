#include <algorithm>
#include <ranges>

#include "base/error.h"
#include "server/dashboard/page.h"
#include "server/dashboard/values.h"

namespace smart_tests {

Page tokens_page(Visit& visit) {
  Page page{.name = "tokens", .title = "Tokens"};
  const auto tokens = visit.grant.scope == Scope::admin ? visit.service.admin.tokens() : std::vector<TokenInfo>();
  page.values = {{"any", !tokens.empty()}, {"pager", visit.pager(tokens.size() > visit.offset() + k_page_size)}};
  for (const auto& token :
       tokens | std::views::reverse | std::views::drop(visit.offset()) | std::views::take(k_page_size)) {
    page.values["tokens"].push_back({{"id", token.id},
                                     {"label", token.label},
                                     {"scope", scope_name(token.scope)},
                                     {"created", when(token.created_at)},
                                     {"revoked", token.revoked_at == 0 ? "" : when(token.revoked_at)}});
  }
  return page;
}

Page change_tokens(Visit& visit) {
  if (visit.request.form("action") == "revoke") {
    visit.service.admin.revoke_token(visit.request.form("id"));
    return redirect_to("/tokens");
  }
  const std::string key =
      visit.service.admin.create_token(scope_named(visit.request.form("scope")), visit.request.form("label"));
  Page page = tokens_page(visit);
  page.values["key"] = key;
  return page;
}

}  // namespace smart_tests
