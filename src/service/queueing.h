#pragma once

// Keeps the queues of `run --queue` in the store. select/queue.h has their rules.

#include "service/calls/health.h"
#include "service/calls/selection.h"
#include "store/queues.h"
#include "store/sessions.h"

namespace smart_tests {

// Workers share a queue if they ask the same of the same ranking, in one build, under one name. A machine that
// asks again after it has served that queue goes on to a further one.
std::string queue_uid(Store store, const Session& session, const Plan& ranked, const SubsetRequest& request);

// The two steps of joining. The first takes the answer for a single bin, before that is fitted to the worker's list,
// and makes the queue if it is the first. The second leaves the worker only the tests that the queue does not have.
void open_queue(Store store, const StoredSession& stored, const Split& split, const Subset& subset);
QueueTicket join_queue(Store store, const StoredSession& stored, const SubsetRequest& request, Subset& subset);

QueueAnswer take_from_queue(Store store, const QueueRequest& request);
// Returns whether the queue goes on.
bool renew_queue_lease(Store store, const std::string& queue, std::uint32_t worker);

// Gives nothing if the store lacks the queue, as it does after an import.
std::optional<QueueReport> report_on_queue(Store store, const std::string& queue);

}  // namespace smart_tests
