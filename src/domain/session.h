#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "base/time.h"
#include "domain/build.h"
#include "domain/change.h"
#include "domain/ci_job.h"
#include "domain/goal.h"

namespace smart_tests {

using Flavors = std::map<std::string, std::string>;

// `browser=firefox,os=linux`. The key `flavor` alone gives its bare value, as history files have it.
std::string flavor_label(const Flavors& flavors);
Flavors flavors_from_label(std::string_view label);

// The id of a session or subset, as users see it. It is drawn at random, so that copies of a store do not hand out
// the same one.
using PublicId = std::int64_t;

// From here up, a client has made the id up because its server was unreachable.
constexpr PublicId k_first_offline_id = 2'000'000'000;
constexpr PublicId k_largest_id = 0x7fff'ffff;

// One job's run of a suite against a build.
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
  std::optional<Bin> bin;  // Of `run --bin`, which knows it even if it dies, or gets no answer.
  CiJob job;               // The one that started it. Others may record results in it too.
  Change change;
  Build build;
};

}  // namespace smart_tests
