#pragma once

// The Service that answers from one workspace of a database. store_service.cc ties each call to the function that does
// its work. Each call's writes are all or nothing.

#include <map>

#include "service/service.h"
#include "store/store.h"

namespace smart_tests {

class StoreService final : public Service {
 public:
  explicit StoreService(Store store);
  StoreService(std::unique_ptr<Database> database, RowId workspace);

  [[nodiscard]] RowId workspace() const { return store_.workspace; }

  // Does `work` and stores its answer, in one transaction. If this request has been answered before, it returns the
  // stored answer instead.
  std::string idempotently(const std::string& request, const std::function<std::string()>& work);

  // Runs `work` on the store in a transaction. The use cases that only a server has call this directly.
  template <typename Work>
  std::invoke_result_t<Work, Store> in(Access access, const Work& work) {
    if constexpr (std::is_void_v<std::invoke_result_t<Work, Store>>) {
      store_.database.transact(access, store_.workspace, [&] { work(store_); });
    } else {
      std::invoke_result_t<Work, Store> result{};
      store_.database.transact(access, store_.workspace, [&] { result = work(store_); });
      return result;
    }
  }

  // Runs `work` in a read transaction, after the log of runs has caught up with the uploads. On a server it
  // throws HistoryBehind if that would take long.
  template <typename Work>
  std::invoke_result_t<Work, Store> read_after_learning(const Work& work) {
    catch_up();
    return in(Access::read, [&](Store store) {
      store.read_only = true;
      return work(store);
    });
  }

 private:
  // How a call uses the store. `learned` reads, once the history has caught up with the uploads.
  enum class Use : std::uint8_t { read, write, learned };

  // Makes `call` run `work` in one transaction. `work` takes the store and then the call's arguments.
  template <typename Result, typename... Parameters, typename Work>
  void answer(ServiceCall<Result(Parameters...)>& call, Use use, Work work);
  void answer_recording_calls();
  void answer_selection_calls();
  void answer_health_calls();
  void answer_admin_calls();
  void catch_up();

  std::unique_ptr<Database> owned_;
  Store store_;
};

}  // namespace smart_tests
