#pragma once

// Reads the text of the changed files before and after the change, from which their diffs are made.

#include <map>
#include <string>

#include "checkout/git_objects.h"
#include "checkout/source_scope.h"
#include "domain/change.h"

namespace smart_tests {

// A version that does not exist or cannot be read is empty.
struct ChangedText {
  std::string before;
  std::string after;
};
using ChangedTexts = std::map<std::string, ChangedText>;

// An empty entry for each file to read. Of a huge change, that is a sample spread evenly over its paths.
ChangedTexts files_to_diff(const Change& change);

// Asks for the texts that belong to `range`, which is one of the scope's. They are filled in when `blobs` is read.
void request_texts(const SourceScope& scope, const SourceRange& range, const GitTree& tree, const Change& change,
                   ChangedTexts& texts, BlobBatch& blobs);

}  // namespace smart_tests
