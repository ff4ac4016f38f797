#include "client/comment_thread.h"

#include <nlohmann/json.hpp>

#include "base/digest.h"
#include "base/error.h"
#include "base/text.h"
#include "client/http_client.h"
#include "domain/json.h"
#include "system/attached_process.h"
#include "system/environment.h"

namespace smart_tests {
namespace {

constexpr std::size_t k_page_size = 100;  // The most that either host gives.
constexpr int k_most_pages = 100;
constexpr std::int64_t k_longest_wait = 60;  // In seconds.
constexpr int k_most_tries = 3;

struct Comment {
  std::int64_t id = 0;
  std::string body;
};

std::string text_at(const Json& json, const char* pointer) {
  const Json::json_pointer at(pointer);
  return json.contains(at) && json[at].is_string() ? json[at].get<std::string>() : "";
}

// How many seconds the host asks us to wait, or 0 if the answer is not about a rate limit. GitHub asks for a minute
// where it names no time.
std::int64_t wait_asked_by(const HttpAnswer& answer) {
  if (answer.status != 403 && answer.status != 429) return 0;
  if (answer.retry_after > 0) return answer.retry_after;
  if (answer.limit_ends_at > 0) return std::max<std::int64_t>(1, answer.limit_ends_at - (now() / 1000));
  return answer.status == 429 || answer.body.contains("rate limit") ? k_longest_wait : 0;
}

class Forge {
 public:
  explicit Forge(const CommentThread& thread)
      : thread_(thread),
        is_github_(thread.host == CommentThread::Host::github),
        list_(is_github_ ? fmt::format("/repos/{}/issues/{}/comments", thread.project, thread.number)
                         : fmt::format("/projects/{}/merge_requests/{}/notes", thread.project, thread.number)) {}

  // Our own comments that start with `marker`, oldest first. Anyone can write one that starts so.
  std::vector<Comment> comments_marked(const std::string& marker) {
    std::vector<Comment> own;
    for (int page = 1; page <= k_most_pages; ++page) {
      const Json comments = call("GET", fmt::format("{}?per_page={}&page={}{}", list_, k_page_size, page,
                                                    is_github_ ? "" : "&order_by=created_at&sort=asc"));
      if (!comments.is_array()) throw Error("the list of comments is not a list");
      for (const auto& each : comments) {
        std::string body = text_at(each, "/body");
        if (body.starts_with(marker) && is_own(each) && each.value("id", Json()).is_number_integer())
          own.push_back({.id = each["id"], .body = std::move(body)});
      }
      if (comments.size() < k_page_size) break;
    }
    return own;
  }

  void add(const std::string& body) { call("POST", list_, json_text({{"body", body}})); }
  void edit(const Comment& comment, const std::string& body) {
    call(is_github_ ? "PATCH" : "PUT", path_of(comment), json_text({{"body", body}}));
  }
  void remove(const Comment& comment) { call("DELETE", path_of(comment)); }

 private:
  [[nodiscard]] std::string path_of(const Comment& comment) const {
    return is_github_ ? fmt::format("/repos/{}/issues/comments/{}", thread_.project, comment.id)
                      : fmt::format("{}/{}", list_, comment.id);
  }

  // The token of a GitHub job may not ask who it is, and comments as a bot.
  bool is_own(const Json& comment) {
    try {
      if (!user_) user_ = text_at(call("GET", "/user"), is_github_ ? "/login" : "/username");
    } catch (const AccessDenied&) {
      user_ = "";
    }
    if (user_->empty()) return text_at(comment, "/user/type") == "Bot";
    return text_at(comment, is_github_ ? "/user/login" : "/author/username") == *user_;
  }

  Json call(const char* method, const std::string& path, const std::string& body = "") {
    const HttpRequest request{
        .method = method,
        .url = thread_.api + path,
        .headers = {thread_.authorization, "Content-Type: application/json", "Accept: application/json"},
        .body = body,
        .timeout_seconds = 30};
    HttpAnswer answer = http_.send(request);
    for (int tries = 1; wait_asked_by(answer) != 0; ++tries) {
      const std::int64_t wait = wait_asked_by(answer);
      if (wait > k_longest_wait || tries == k_most_tries || !Supervisor::pause_for(std::chrono::seconds(wait)))
        throw Error("the rate limit is used up for the next {}", format_duration(wait * k_second));
      answer = http_.send(request);
    }
    if (answer.failure != HttpAnswer::Failure::none) throw Error("{}", answer.body);
    // Both hosts answer 404 for what a token may not see.
    if (answer.status == 401 || answer.status == 403 || answer.status == 404)
      throw AccessDenied("the token may not comment (HTTP {})", answer.status);
    if (answer.status / 100 != 2) throw Error("HTTP {}: {}", answer.status, answer.body.substr(0, 200));
    return answer.body.empty() ? Json() : parse_json(answer.body);
  }

  const CommentThread& thread_;
  bool is_github_;
  std::string list_;
  HttpClient http_{true};
  std::optional<std::string> user_;
};

}  // namespace

std::string keep_comment(const CommentThread& thread, const std::string& markdown) {
  const std::string marker = fmt::format("<!-- smart-tests report {} ", digest_of({thread.workflow}).substr(0, 12));
  const std::string body = fmt::format("{}{} -->\n{}", marker, thread.run, trim(markdown));
  Forge forge(thread);
  const auto comments = forge.comments_marked(marker);
  if (comments.empty()) {
    forge.add(body);
    return "Added a comment.";
  }
  for (const auto& comment : comments) {
    if (parse_integer(before_first(std::string_view(comment.body).substr(marker.size()), " ")) > thread.run)
      return "Left the comment as it is, since it is of a later run.";
  }
  const bool is_current = comments.front().body == body;
  if (!is_current) forge.edit(comments.front(), body);
  // Two jobs that finish together may each have added one.
  for (const auto& extra : std::span(comments).subspan(1)) forge.remove(extra);
  return is_current ? "The comment is up to date." : "Updated the comment.";
}

}  // namespace smart_tests
