#include "client/remote_service.h"

#include "base/sorted.h"
#include "client/waiting_uploads.h"
#include "service/lookup.h"
#include "system/environment.h"
#include "system/scratch_folder.h"
#include "wire/history_file.h"
#include "wire/native_codec.h"

namespace smart_tests {
namespace {

// The seconds that a call may take with nothing sent or received, in the order of Timeout.
constexpr std::array k_timeouts{10, 120, 600};
// A list with fewer candidates than this costs less to send than an extra request with its digest does.
constexpr std::size_t k_long_list = 1000;

template <typename Signature>
ServerCall request_for(const ServiceCall<Signature>& call, const auto&... arguments) {
  Json list = Json::array();
  (list.push_back(write(arguments)), ...);
  return {.name = call.name,
          .arguments = json_text(list),
          .timeout_seconds = k_timeouts.at(static_cast<std::size_t>(call.timeout))};
}

// Every call is a request to the server. The private methods are for the calls that need more than that.
class RemoteService final : public Service {
 public:
  explicit RemoteService(ServerSettings settings) : connection_(std::move(settings)) {
    for_each_call([&](auto call_in) { send_as_it_is(call_in(*this)); });
    recording.record_build.work = std::bind_front(&RemoteService::record_build, this);
    recording.record_session.work = std::bind_front(&RemoteService::record_session, this);
    recording.find_session.work = [this](const SessionName& name) {
      return about_session<Session>(name, request_for(recording.find_session, name));
    };
    recording.candidates_of.work = [this](const SessionName& name, bool only_handed) {
      return about_session<CandidateList>(name, request_for(recording.candidates_of, name, only_handed));
    };
    recording.record_tests.work = std::bind_front(&RemoteService::record_tests, this);
    recording.record_attachments.work = std::bind_front(&RemoteService::record_attachments, this);
    selection.subset.work = std::bind_front(&RemoteService::subset, this);
    health.gate.work = std::bind_front(&RemoteService::gate, this);
    health.session_report.work = std::bind_front(&RemoteService::session_report, this);
    admin.export_sessions.work = std::bind_front(&RemoteService::export_sessions, this);
    admin.import_sessions.work = std::bind_front(&RemoteService::import_sessions, this);
    // A quick call comes first, to find out about a server that hangs.
    do_first(health.inspect_models, [this] { admin.verify(); });
    // An agent outlives an outage, so each of its calls tries the server again.
    do_first(agents.take_job, [this] { connection_.forget_outage(); });
    do_first(agents.report_job, [this] { connection_.forget_outage(); });
    // So does the worker of a queue.
    do_first(selection.take_batch, [this] { connection_.forget_outage(); });
    do_first(selection.renew_lease, [this] { connection_.forget_outage(); });
  }

  [[nodiscard]] bool is_offline() const override { return connection_.is_offline(); }

 private:
  template <typename Result, typename... Parameters>
  void send_as_it_is(ServiceCall<Result(Parameters...)>& call) {
    call.work = [this, &call](const Parameters&... arguments) { return ask<Result>(request_for(call, arguments...)); };
  }

  template <typename Result, typename... Parameters>
  static void do_first(ServiceCall<Result(Parameters...)>& call, std::function<void()> step) {
    call.work = [step = std::move(step), work = std::move(call.work)](Parameters... arguments) {
      step();
      return work(arguments...);
    };
  }

  void record_build(const Build& build) {
    try {
      connection_.call(request_for(recording.record_build, build));
    } catch (const Outage& outage) {
      // The build is dated now, so that it keeps its place in the history however long it waits.
      Build dated = build;
      if (!dated.time) dated.time = now();
      connection_.keep(request_for(recording.record_build, dated), outage.what());
    }
  }

  SessionName record_session(const NewSession& request) {
    // A request that got no answer may be carried out all the same. By its uid the server then knows that the session
    // from the outbox is the same one.
    NewSession sent = request;
    sent.session.uid = new_uid();
    try {
      return ask<SessionName>(request_for(recording.record_session, sent));
    } catch (const Outage& outage) {
      NewSession offline = std::move(sent);
      offline.session.id =
          k_first_offline_id + static_cast<PublicId>(random_number() % (k_largest_id - k_first_offline_id));
      if (!offline.timestamp) offline.timestamp = now();
      connection_.keep(request_for(recording.record_session, offline), outage.what());
      return {.build = request.session.build.name.empty() ? std::string(k_nameless_build) : request.session.build.name,
              .id = offline.session.id};
    }
  }

  UploadReceipt record_tests(const Upload& upload) {
    const ServerCall call = request_for(recording.record_tests, upload);
    try {
      return about_session<UploadReceipt>(upload.session, call);
    } catch (const Outage& outage) {
      connection_.keep(call, outage.what());
      return {};
    } catch (const NotFound&) {
      throw;
    } catch (const Error& refusal) {
      connection_.keep(call, refusal.what());
      throw StoreError("{}", refusal.what());
    }
  }

  void record_attachments(const SessionName& name, std::span<const Attachment> attachments) {
    const ServerCall call = request_for(recording.record_attachments, name, attachments);
    try {
      recording.find_session(name);
      connection_.call(call);
    } catch (const Outage& outage) {
      connection_.keep(call, outage.what());
    }
  }

  SubsetAnswer subset(const SubsetRequest& request) {
    if (request.split && request.candidates.size() >= k_long_list) {
      SubsetRequest brief = request;
      sort_unique(brief.candidates);
      const std::string digest = digest_of_list(brief);
      brief.candidates.clear();
      brief.dependencies.clear();
      try {
        if (auto answer = selection.subset_of_known_list(brief, digest)) return std::move(*answer);
      } catch (const NotFound&) {
        // An older server has no such call. If something else was not found, the full request reports it.
        return ask<SubsetAnswer>(request_for(selection.subset, request));
      }
    }
    return ask<SubsetAnswer>(request_for(selection.subset, request));
  }

  Verdict gate(const GateQuestion& question) {
    auto verdict = ask<Verdict>(request_for(health.gate, question));
    add_waiting_uploads(connection_.waiting(), question, verdict);
    return verdict;
  }

  SessionReport session_report(PublicId session) {
    auto report = ask<SessionReport>(request_for(health.session_report, session));
    add_waiting_uploads(connection_.waiting(), {.session = session}, report.verdict);
    return report;
  }

  void export_sessions(const ExportFilter& filter, const RecordSink& sink) {
    admin.verify();
    ScratchFolder folder;
    ServerCall call = request_for(admin.export_sessions, filter);
    call.answer_file = folder.new_path("export.gz");
    connection_.call(call);
    HistoryReader reader(call.answer_file, std::nullopt);
    while (auto record = reader.next()) sink(std::move(*record));
  }

  ImportCounts import_sessions(const RecordSource& source) {
    admin.verify();
    ScratchFolder folder;
    const ServerCall call{.name = admin.import_sessions.name,
                          .timeout_seconds = 6 * k_timeouts.back(),
                          .body_file = folder.new_path("import.gz")};
    HistoryWriter writer(call.body_file);
    while (const auto record = source()) writer.write(*record);
    writer.commit();
    return ask<ImportCounts>(call);
  }

  template <typename Result>
  Result ask(const ServerCall& call) {
    const Json answer = connection_.call(call);
    try {
      if constexpr (!std::is_void_v<Result>) {
        Result result{};
        read(answer, result);
        return result;
      }
    } catch (const Json::exception& error) {
      throw Outage("the server's answer cannot be read: {}", error.what());
    }
  }

  // A session that was started during an outage may still be in another machine's outbox.
  template <typename Result>
  Result about_session(const SessionName& name, const ServerCall& call) {
    try {
      return ask<Result>(call);
    } catch (const NotFound&) {
      if (name.id < k_first_offline_id) throw;
      throw Outage("session {} was started while the server was unreachable, and has not reached it yet", name.id);
    }
  }

  Connection connection_;
};

}  // namespace

std::unique_ptr<Service> open_remote_service(ServerSettings settings) {
  return std::make_unique<RemoteService>(std::move(settings));
}

}  // namespace smart_tests
