#pragma once

// Decides how much of its output each case of an upload keeps, and masks the secrets in it.

#include <span>

#include "domain/kept_output.h"
#include "domain/report.h"
#include "reports/secrets.h"

namespace smart_tests {

// An upload is recorded in one transaction, so both the client and the server hold all of it. When thousands of tests
// fail at once, the later ones therefore keep less and less of their text. That bounds the memory for a report of any
// size, and no result is lost. Failures have a budget of their own, which the output of other cases cannot use up.
class OutputKeeper {
 public:
  OutputKeeper(KeptOutput kept, const SecretMasker& masker) : kept_(kept), masker_(masker) {}

  void trim(CaseResult& result);
  // How many texts were cut because of the budget.
  [[nodiscard]] std::size_t shortened() const { return shortened_; }

 private:
  void trim_text(std::string& text, std::size_t& spent, std::size_t shortest);

  KeptOutput kept_;
  const SecretMasker& masker_;
  std::size_t spent_on_failures_ = 0;
  std::size_t spent_on_others_ = 0;
  std::size_t shortened_ = 0;
};

// Removes all output, for `KeptOutput::none`. Call it just before the upload, because a quarantine may need the text of
// a failure.
void drop_output(std::span<Report> reports);

}  // namespace smart_tests
