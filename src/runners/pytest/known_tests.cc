#include "runners/pytest/known_tests.h"

#include <re2/re2.h>

#include "base/digest.h"
#include "base/sorted.h"
#include "base/text.h"
#include "domain/file_names.h"
#include "reports/json_fields.h"
#include "runners/pytest/file_shape.h"
#include "system/environment.h"
#include "system/files.h"

namespace smart_tests {
namespace {

// Raise this when the notes or the rules for trusting them change.
constexpr std::int64_t k_notes_version = 2;

constexpr std::array k_settings_files{"conftest.py",  "pytest.ini",     ".pytest.ini", "pytest.toml",
                                      ".pytest.toml", "pyproject.toml", "setup.cfg",   "tox.ini"};

// A conftest.py may collect other tests for another value of any variable that it names.
std::string digest_of_settings(const Workspace& workspace, const std::vector<std::string>& paths) {
  static const RE2 k_quoted_name(R"(["']([A-Z][A-Z0-9_]+)["'])", RE2::Latin1);
  Digest digest;
  digest.add(k_notes_version).add(environment("PYTEST_ADDOPTS")).add(environment("PYTEST_PLUGINS"));
  for (const auto& path : paths) {
    if (!contains(k_settings_files, base_name(path))) continue;
    const std::string text = bytes_if_any(workspace.absolute(path));
    digest.add(path).add(text);
    re2::StringPiece rest(text);
    for (std::string name; path.ends_with(".py") && RE2::FindAndConsume(&rest, k_quoted_name, &name);)
      digest.add(environment(name.c_str()));
  }
  return digest.hex();
}

// Whether the same files would give the same listing. A plugin may deselect tests by what it has stored.
bool is_repeatable(const Json& listing) {
  const auto options = texts_in(listing, "options");
  return !contains(options, "lf") && !contains(options, "stepwise") &&
         (field(listing, "deselected") == 0 || !options.empty()) && list_in(listing, "errors").empty() &&
         list_in(listing, "dependencies").empty();
}

}  // namespace

KnownTests::KnownTests(Job& job) : job_(job), paths_(job.names.spelling.workspace().files()) {
  sort_unique(paths_);
  settings_ = digest_of_settings(job.names.spelling.workspace(), paths_);
}

void KnownTests::recall() {
  const Workspace& workspace = job_.names.spelling.workspace();
  const Json notes = Json::parse(job_.recall(), nullptr, false);
  if (text_in(notes, "settings") != settings_) return;
  for (const auto& helper : texts_in(notes, "helpers")) helpers_.insert(helper);
  if (text_in(notes, "digest_of_helpers") != digest_of_helpers()) {
    helpers_.clear();
    return;
  }
  start_ = duration_in(notes, "start", 1).value_or(0);
  is_complete_ = true;
  for (const auto& noted : list_in(notes, "files")) {
    const std::string path = text_in(noted, "path");
    KnownFile file{.tests = texts_in(noted, "tests"),
                   .bases = texts_in(noted, "bases"),
                   .shape = text_in(noted, "shape"),
                   .load = duration_in(noted, "load", 1).value_or(0)};
    extensions_.emplace(after_last(path, "."));
    if (!is_file(workspace.absolute(path))) continue;
    if (!file.shape.empty() && file.shape == digest_of_shapes(path, file.bases)) {
      files_.emplace(path, std::move(file));
    } else {
      is_complete_ = false;
      load_of_others_ += file.load;
    }
  }
  is_complete_ &= text_in(notes, "paths") == digest_of_paths();
}

bool KnownTests::is_worth_completing() const {
  Micros known = 0;
  for (const auto& [path, file] : files_) known += file.load;
  // About a third of the known files will be imported all the same, for the tests that are selected in them.
  return 3 * (start_ + load_of_others_) < 2 * known;
}

// A new file of a kind that has held tests may hold some too. Any other that does is not lost, since whatever pytest
// collects runs unless it is known and left out.
std::string KnownTests::digest_of_paths() const {
  Digest digest;
  for (const auto& path : paths_) {
    if (extensions_.contains(std::string(after_last(path, ".")))) digest.add(path);
  }
  return digest.hex();
}

std::string KnownTests::digest_of_helpers() const {
  Digest digest;
  for (const auto& helper : helpers_) digest.add(bytes_if_any(job_.names.spelling.workspace().absolute(helper)));
  return digest.hex();
}

const std::string& KnownTests::shape(const std::string& file) {
  const auto [entry, is_new] = shapes_.try_emplace(file);
  if (is_new) entry->second = shape_of(bytes_if_any(job_.names.spelling.workspace().absolute(file)));
  return entry->second;
}

std::string KnownTests::digest_of_shapes(const std::string& file, const std::vector<std::string>& bases) {
  Digest digest;
  digest.add(shape(file));
  for (const auto& base : bases) digest.add(shape(base));
  return digest.hex();
}

KnownFile KnownTests::listed_file(const std::string& file, const Json& listed) {
  KnownFile known{.tests = texts_in(listed, "tests"), .load = duration_in(listed, "load", 1).value_or(0)};
  std::string shapes_of_bases;
  for (const auto& absolute : texts_in(listed, "bases")) {
    // An installed class matters only if it has tests, and then no text that is read here spells them out.
    const std::string base = absolute.empty() ? file : job_.names.spelling.workspace().relative(absolute);
    if (base != file && sorted_contains(paths_, base)) known.bases.push_back(base);
  }
  sort_unique(known.bases);
  for (const auto& base : known.bases) shapes_of_bases += shape(base);
  const auto functions = texts_in(listed, "functions");
  const auto parameters = texts_in(listed, "parameters");
  if (file.ends_with(".py") &&
      spells_out_its_tests(shape(file), shapes_of_bases, {.functions = functions, .parameters = parameters}))
    known.shape = digest_of_shapes(file, known.bases);
  return known;
}

void KnownTests::add(const Json& listing, Micros elapsed) {
  for (const auto& listed : list_in(listing, "files")) {
    const std::string absolute = text_in(listed, "path");
    const std::string path = job_.names.spelling.stored(absolute);
    KnownFile& file = files_[path] = listed_file(path, listed);
    file.listed_as = absolute;
    // A remembered test is named to pytest by its path in the checkout, which a symbolic link may make another.
    if (absolute != job_.names.spelling.workspace().absolute(path)) file.shape.clear();
    extensions_.emplace(after_last(path, "."));
    elapsed -= file.load;
  }
  if (!is_repeatable(listing)) return;
  for (const auto& module : texts_in(listing, "modules")) {
    const std::string path = job_.names.spelling.workspace().relative(module);
    if (sorted_contains(paths_, path) && !files_.contains(path) && bytes_if_any(module).contains("pytest"))
      helpers_.insert(path);
  }
  Json notes{{"settings", settings_},
             {"paths", digest_of_paths()},
             {"helpers", helpers_},
             {"digest_of_helpers", digest_of_helpers()},
             {"start", seconds_of(std::max<Micros>(0, elapsed))}};
  for (const auto& [path, file] : files_) {
    Json& noted = notes["files"].emplace_back(Json{{"path", path}, {"load", seconds_of(file.load)}});
    if (!file.shape.empty()) noted.update({{"shape", file.shape}, {"bases", file.bases}, {"tests", file.tests}});
  }
  job_.remember(json_text(notes));
}

}  // namespace smart_tests
