#pragma once

// A session is one job's run of a suite against a build. Its flavors name the environment, such as the browser or the
// operating system.

#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "base/describe.h"
#include "base/time.h"
#include "domain/build.h"
#include "domain/change.h"
#include "domain/ci_job.h"
#include "domain/goal.h"

namespace smart_tests {

using Flavors = std::map<std::string, std::string>;

// A label looks like `browser=firefox,os=linux`. If the only key is `flavor`, the label is just its value, as in
// history files.
std::string flavor_label(const Flavors& flavors);
Flavors flavors_from_label(std::string_view label);

// The id of a session or subset, as users see it. It is drawn at random, so that copies of a store do not hand out
// the same one.
using PublicId = std::int64_t;

// Ids from this one up were made up by a client that could not reach its server.
constexpr PublicId k_first_offline_id = 2'000'000'000;
constexpr PublicId k_largest_id = 0x7fff'ffff;

struct Session {
  PublicId id = 0;
  std::string uid;   // The same in every copy of the store.
  std::string name;  // Only the first version of the protocol gives one.
  std::string suite;
  Flavors flavors;
  std::vector<Link> links;
  bool observation = false;
  bool whole_suite = false;  // Declared to be a full run, as the lines of a plain history file are.
  Instant started_at = 0;
  // The bin of `run --bin`. It is kept here so that it is known even if the command dies or gets no answer.
  std::optional<Bin> bin;
  CiJob job;  // The job that started the session. Other jobs may record results in it too.
  Change change;
  Build build;
};
DESCRIBE_FIELDS(Session, id, uid, suite, flavors, links, observation, whole_suite, name, started_at, bin, job, change);

}  // namespace smart_tests
