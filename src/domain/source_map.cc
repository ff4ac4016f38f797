#include "domain/source_map.h"

#include <algorithm>

namespace smart_tests {

const MappedFile* SourceMap::find(std::string_view path) const {
  const auto found = std::ranges::lower_bound(files, path, std::less<>(), &MappedFile::path);
  return found != files.end() && found->path == path ? &*found : nullptr;
}

}  // namespace smart_tests
