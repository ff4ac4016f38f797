#include "service/administration.h"

#include "base/error.h"
#include "base/text.h"
#include "service/lookup.h"
#include "service/quarantining.h"
#include "service/suite_history.h"
#include "store/tokens.h"
#include "store/workspaces.h"
#include "system/environment.h"

namespace smart_tests {

WorkspaceInfo verify_workspace(Store store) {
  // An embedded store has to prove that it can do what `subset` will need: read the model, and write.
  if (!store.has_learner) {
    for (const auto& suite : suite_names(store)) SuiteHistory(store, ensure_suite(store, suite)).latest();
    save_workspace_settings(store, load_workspace_settings(store));
  }
  const std::string name = workspace_name(store);
  return {.organization = std::string(before_first(name, "/")), .workspace = std::string(after_last(name, "/"))};
}

std::string add_token(Store store, Scope scope, const std::string& label) {
  std::string key = fmt::format("v1:{}:{}{}", workspace_name(store), new_uid(), new_uid());
  save_token(store, digest_of_key(key), {.scope = scope, .label = label, .created_at = now()});
  return key;
}

void revoke_token(Store store, const std::string& token_id) {
  if (!mark_revoked(store, token_id, now())) throw NotFound("there is no token with this id: see `token list`");
}

void change_settings(Store store, const WorkspaceSettings& settings) {
  settings.check();
  save_workspace_settings(store, settings);
  for (const auto& suite : suite_names(store)) apply_quarantine_rule(store, suite);
}

}  // namespace smart_tests
