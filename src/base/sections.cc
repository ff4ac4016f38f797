#include "base/sections.h"

#include "base/digest.h"
#include "base/error.h"

namespace smart_tests {
namespace {

// For a column of fewer bytes than this, a frame's header and checksum would outweigh what compression saves.
constexpr std::size_t k_shortest_to_compress = 48;

std::uint32_t checksum_of(std::string_view bytes) {
  return static_cast<std::uint32_t>(stable_hash(bytes));
}

}  // namespace

void SectionWriter::start(std::string_view section, std::uint32_t version) {
  sections_.push_back({.name = std::string(section), .version = version});
}

void SectionWriter::add_column(const std::string& name, const Packer& content) {
  const bool is_compressed = content.bytes().size() >= k_shortest_to_compress;
  Section& section = sections_.back();
  section.columns(name, is_compressed, is_compressed ? content.compressed() : content.bytes());
}

std::string SectionWriter::blob() const {
  Packer body;
  for (const Section& section : sections_) body(section.name, section.version, section.columns.bytes());
  Packer whole;
  whole(checksum_of(body.bytes()), body.bytes());
  return whole.bytes();
}

SectionReader::SectionReader(std::string_view blob) {
  std::uint32_t checksum = 0;
  std::string_view body;
  Unpacker whole(blob);
  whole(checksum, body);
  if (checksum != checksum_of(body)) throw_damaged_value();
  for (Unpacker sections(body); !sections.at_end();) {
    std::string_view name;
    std::string_view content;
    sections(name);
    Section& section = sections_[name];
    sections(section.version, content);
    for (Unpacker columns(content); !columns.at_end();) {
      columns(name);
      Column& column = section.columns[name];
      columns(column.is_compressed, column.content);
    }
  }
}

bool SectionReader::open(std::string_view section, std::uint32_t version) {
  const auto found = sections_.find(section);
  if (found == sections_.end()) return false;
  if (found->second.version != version)
    throw StoreError("the store holds version {} of `{}`, and this program reads version {}", found->second.version,
                     section, version);
  open_ = &found->second;
  return true;
}

std::string SectionReader::column(const std::string& name) const {
  const auto found = open_->columns.find(name);
  if (found == open_->columns.end()) return "";
  return found->second.is_compressed ? decompress(found->second.content) : std::string(found->second.content);
}

}  // namespace smart_tests
