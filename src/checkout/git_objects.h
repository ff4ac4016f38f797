#pragma once

// Reads trees and blobs straight from Git's object store, so that any commit can be read without checking it out.

#include <functional>
#include <string>
#include <string_view>
#include <vector>

#include "checkout/git.h"

namespace smart_tests {

// The regular files of a commit. Those whose content a partial clone has not downloaded are left out.
class GitTree {
 public:
  struct Entry {
    std::string_view path;
    std::string_view blob;
  };

  // Throws Error if Git cannot list the commit.
  GitTree(const Git& git, const std::string& commit);
  GitTree(const GitTree&) = delete;
  GitTree& operator=(const GitTree&) = delete;

  // Sorted by path. The views last as long as this object.
  [[nodiscard]] const std::vector<Entry>& entries() const { return entries_; }
  // The id of a file's content, or "" if the tree does not have the file.
  [[nodiscard]] std::string_view blob_of(std::string_view path) const;

 private:
  std::string listing_;
  std::vector<Entry> entries_;
};

// Collects the blobs that are wanted of one repository, and reads them together, since each Git process costs as much
// as a hundred blobs.
class BlobBatch {
 public:
  using Receiver = std::function<void(std::string_view content)>;

  // `object` is a blob's id, or COMMIT:PATH.
  void add(std::string_view object, Receiver receiver);

  // Calls every receiver once. It gets "" if its object is missing, is no blob, or has more than `largest` bytes.
  // Only a few megabytes are held at a time.
  void read(const Git& git, std::size_t largest) const;

 private:
  std::string objects_;  // One on each line.
  std::vector<Receiver> receivers_;
};

}  // namespace smart_tests
