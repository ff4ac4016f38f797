#include "server/dashboard/dashboard.h"

#include <algorithm>

#include "base/digest.h"
#include "base/error.h"
#include "base/sorted.h"
#include "base/text.h"
#include "server/dashboard/cookies.h"
#include "server/dashboard/links.h"
#include "server/dashboard/page.h"
#include "server/dashboard/templates.h"
#include "server/dashboard/values.h"
#include "server/routes.h"
#include "service/access.h"
#include "service/browsing.h"
#include "service/lookup.h"
#include "system/environment.h"

namespace smart_tests {
namespace {

struct PageRoute {
  std::string_view method;
  std::string_view path;
  Page (*make)(Visit&);
  std::string_view section;  // The navigation entry that is highlighted on this page.
  Scope scope = Scope::read;
};

constexpr std::array k_pages{
    PageRoute{"GET", "/", overview_page, "overview"},
    PageRoute{"GET", "/sessions", sessions_page, "sessions"},
    PageRoute{"GET", "/sessions/{session}", session_page, "sessions"},
    PageRoute{"GET", "/sessions/{session}/attachments/{attachment}", attachment_page, "sessions"},
    PageRoute{"GET", "/sessions/{session}/attempts", attempts_page, "sessions"},
    PageRoute{"GET", "/sessions/{session}/job", go_to_job, "sessions"},
    PageRoute{"GET", "/explain", explain_page, "sessions"},
    PageRoute{"GET", "/builds/{build}", build_page, "builds"},
    PageRoute{"GET", "/runs/{run}", trigger_page, "sessions"},
    PageRoute{"GET", "/builds", builds_page, "builds"},
    PageRoute{"GET", "/tests", tests_page, "tests"},
    PageRoute{"GET", "/test", test_page, "tests"},
    PageRoute{"GET", "/quarantine", quarantine_page, "quarantine"},
    PageRoute{"POST", "/quarantine", change_quarantine, "quarantine", Scope::write},
    PageRoute{"GET", "/simulate", simulate_page, "simulate"},
    PageRoute{"GET", "/observation", observation_page, "observation"},
    PageRoute{"GET", "/trends", trends_page, "trends"},
    PageRoute{"GET", "/tokens", tokens_page, "tokens"},
    PageRoute{"POST", "/tokens", change_tokens, "tokens", Scope::admin}};

const PageRoute* page_route(const Request& request) {
  const auto* found = std::ranges::find_if(k_pages, [&](const PageRoute& page) {
    return page.method == (request.method == "HEAD" ? "GET" : request.method) &&
           match_path(page.path, request.segments);
  });
  return found != k_pages.end() ? found : nullptr;
}

bool path_starts_with(const Request& request, std::string_view first_segment) {
  return !request.segments.empty() && request.segments.front() == first_segment;
}

Response sign_in_form(unsigned status, const std::string& next, const std::string& problem, bool local) {
  return render_page(status, "sign_in", {{"title", "Sign in"}, {"next", next}, {"problem", problem}, {"local", local}});
}

Response message_page(unsigned status, std::string_view title, std::string_view text, Json values = Json::object()) {
  values.update({{"title", title}, {"text", text}});
  return render_page(status, "message", values);
}

Json layout_values(const Visit& visit, std::string_view section) {
  Json sections = Json::array();
  for (const std::string name :
       {"Overview", "Builds", "Sessions", "Tests", "Quarantine", "Simulate", "Observation", "Trends", "Tokens"}) {
    sections.push_back(
        {{"name", name}, {"current", lower(name) == section}, {"href", "/" + (name == "Overview" ? "" : lower(name))}});
  }
  return {{"workspace", visit.grant.workspace_name},
          {"sections", std::move(sections)},
          {"home_href", "/"},
          {"form_key", form_key(visit.request)},
          {"may_write", visit.grant.scope >= Scope::write},
          {"is_admin", visit.grant.scope == Scope::admin}};
}

Json period_menu(const Visit& visit) {
  std::vector<std::string> names{"7", "30", "90", "365"};
  append(names, visit.service.read_after_learning([&](Store store) { return months_with_runs(store, visit.suite()); }));
  Json menu = menu_of("period", "Period", names, visit.period_name());
  for (Json& option : menu["options"]) {
    if (const auto days = parse_integer(option["value"].get_ref<const std::string&>()))
      option["text"] = counted(static_cast<std::size_t>(*days), "day");
  }
  return menu;
}

// The menus in the page's header.
Json choices_of(const Visit& visit, const Page& page) {
  if (visit.suites.empty() || !(page.by_suite || page.by_period)) return {};
  Json menus = Json::array();
  if (page.by_suite) menus.push_back(menu_of("suite", "Suite", visit.suites, visit.suite()));
  if (page.by_period) menus.push_back(period_menu(visit));
  return {{"menus", std::move(menus)},
          {"kept", kept_fields(visit.request, {page.by_suite ? "suite" : "", page.by_period ? "period" : ""})}};
}

// Only a page of this server may follow the sign-in, so that a crafted link cannot redirect to another site.
std::string page_after_sign_in(const Request& request) {
  Request next{.method = "GET"};
  next.aim_at(request.form("next"));
  return page_route(next) != nullptr ? next.link_with({}) : "/";
}

}  // namespace

std::string Dashboard::new_secret() {
  return new_uid() + new_uid();
}

bool Dashboard::owns(const Request& request) {
  return !path_starts_with(request, "intake") && !path_starts_with(request, "api") &&
         !path_starts_with(request, "metrics") &&
         (request.header("authorization").empty() || page_route(request) != nullptr);
}

std::string Dashboard::route_of(const Request& request) {
  for (const char* name : {"assets", "sign-in", "sign-out"}) {
    if (path_starts_with(request, name)) return fmt::format("/{}", name);
  }
  const PageRoute* page = page_route(request);
  return std::string(page != nullptr ? page->path : "unknown");
}

std::optional<Grant> Dashboard::visitor(const Request& request, Database& database) const {
  const std::string secret = cookie_of(request);
  if (!local_) return secret.empty() ? std::nullopt : signed_in(database, secret);
  if (sha256_hex(secret) != sha256_hex(local_cookie_)) return std::nullopt;
  const std::string user = environment("USER");
  return Grant{.workspace = local_->workspace_id,
               .workspace_name = local_->workspace,
               .scope = Scope::admin,
               .holder = user.empty() ? "the dashboard" : user};
}

Response Dashboard::sign_in(const Request& request, Database& database) {
  if (local_) {
    const bool code_matches =
        request.method == "GET" && sha256_hex(request.parameter("code")) == sha256_hex(local_->code);
    return code_matches && !code_used_.exchange(true) ? with_cookie(request, local_cookie_, "/")
                                                      : sign_in_form(401, "", "", true);
  }
  if (request.method != "POST") return sign_in_form(200, "/", "", false);
  const std::string next = page_after_sign_in(request);
  const std::string secret = new_secret();
  return begin_sign_in(database, request.form("token"), secret)
             ? with_cookie(request, secret, next)
             : sign_in_form(401, next, "That token is unknown or revoked.", false);
}

Response Dashboard::show(const Request& request, Database& database, const Grant& grant) {
  StoreService service({.database = database, .workspace = grant.workspace, .has_learner = !local_});
  const auto rules_for = [&](const std::string& suite) {
    return local_ ? local_->rules_for(suite)
                  : service.in(Access::read, [&](Store store) { return stored_rules(store, suite); });
  };
  Visit visit{
      .request = request, .service = service, .grant = grant, .simulations = simulations_, .rules_for = rules_for};
  const PageRoute* route = page_route(request);
  Json values = layout_values(visit, route != nullptr ? route->section : "");
  values["local"] = local_.has_value();
  pass_on_choices(values, request);
  if (route == nullptr) return message_page(404, "Not found", "There is no such page.", values);
  if (grant.scope < route->scope)
    return message_page(403, "Not allowed",
                        fmt::format("This needs a token with the scope {}.", scope_name(route->scope)), values);
  try {
    visit.names = match_path(route->path, request.segments).value_or(visit.names);
    visit.suites = service.read_after_learning(suites_by_recency);
    Page page = route->make(visit);
    if (page.response) return std::move(*page.response);
    values.update({{"title", page.title}, {"is_live", page.is_live}, {"choices", choices_of(visit, page)}});
    pass_on_choices(page.values, request);
    values.update(page.values);
    return render_page(200, page.name, values);
  } catch (const StoreError&) {
    throw;
  } catch (const NotFound& error) {
    return message_page(404, "Not found", error.what(), values);
  } catch (const Error& error) {
    return message_page(422, "That did not work", error.what(), values);
  }
}

Response Dashboard::answer(const Request& request, Database& database) {
  if (auto file = path_starts_with(request, "assets") ? asset(request.segments.back()) : std::nullopt)
    return std::move(*file);
  Response response = [&] {
    const bool posts = request.method == "POST";
    if (posts && comes_from_another_site(request))
      return message_page(403, "Not allowed", "This form was sent from another site.");
    if (path_starts_with(request, "sign-in")) return sign_in(request, database);
    const auto grant = visitor(request, database);
    if (!grant) return sign_in_form(401, posts ? "/" : request.link_with({}), "", local_.has_value());
    if (posts && sha256_hex(request.form("form_key")) != sha256_hex(form_key(request)))
      return message_page(403, "Not allowed", "This form is out of date. Go back, and load it again.");
    if (!posts || !path_starts_with(request, "sign-out")) return show(request, database, *grant);
    end_sign_in(database, cookie_of(request));
    return with_cookie(request, "", "/");
  }();
  append(response.headers,
         {{"Content-Security-Policy",
           "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; connect-src 'self'; form-action "
           "'self'; frame-ancestors 'none'; base-uri 'none'"},
          {"Referrer-Policy", "same-origin"},
          {"Cache-Control", "no-store"}});
  return response;
}

}  // namespace smart_tests
