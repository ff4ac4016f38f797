#include "reports/xml_reader.h"

#include <libxml/parser.h>
#include <libxml/parserInternals.h>
#include <sys/stat.h>

#include <algorithm>

#include "base/error.h"
#include "base/text.h"
#include "system/files.h"

namespace smart_tests {
namespace {

constexpr int k_deepest = 256;
constexpr std::int64_t k_largest = std::int64_t{8} << 30;

std::string_view view_of(const xmlChar* text) {
  return reinterpret_cast<const char*>(text);
}
std::string_view view_of(const xmlChar* start, const xmlChar* end) {
  return {reinterpret_cast<const char*>(start), static_cast<std::size_t>(end - start)};
}

// libxml2 calls back through C, so nothing may be thrown from a callback. The first problem is kept instead.
class XmlStream {
 public:
  XmlStream(std::string_view start, std::FILE* rest, const HandlerForRoot& choose_handler)
      : start_(start), rest_(rest), choose_handler_(choose_handler) {
    const bool little_endian = start.starts_with("\xff\xfe");
    wide_ = little_endian || start.starts_with("\xfe\xff");
    low_byte_ = wide_ && !little_endian ? 1 : 0;
    marked_ = wide_ || start.starts_with("\xef\xbb\xbf");
    // Scripts leave blank lines ahead of the declaration, which XML forbids.
    if (!marked_) start_.remove_prefix(start.find('<'));
    skipped_lines_ = std::ranges::count(start.substr(0, start.size() - start_.size()), '\n');
  }

  // Returns the first problem as "line: cause", or "" if there is none.
  std::string parse() {
    xmlSAXHandler callbacks{};
    callbacks.initialized = XML_SAX2_MAGIC;
    callbacks.startElementNs = on_open;
    callbacks.endElementNs = on_close;
    callbacks.characters = callbacks.cdataBlock = callbacks.ignorableWhitespace = on_text;
    callbacks.entityDecl = on_entity;
    callbacks.serror = on_error;
    xmlSetStructuredErrorFunc(this, on_error);
    const std::unique_ptr<xmlParserCtxt, decltype(&xmlFreeParserCtxt)> parser(
        xmlCreateIOParserCtxt(&callbacks, this, on_read, nullptr, this, XML_CHAR_ENCODING_NONE), xmlFreeParserCtxt);
    parser_ = parser.get();
    // NOENT gives `&amp;` in attributes as `&`; a declared entity stops the parse before it could be used.
    // A byte order mark outranks the declaration, which PowerShell leaves as it was.
    xmlCtxtUseOptions(parser_, XML_PARSE_HUGE | XML_PARSE_NONET | XML_PARSE_NOENT | XML_PARSE_RECOVER |
                                   (marked_ ? XML_PARSE_IGNORE_ENC : 0));
    xmlParseDocument(parser_);
    xmlFreeDoc(parser_->myDoc);
    if (!handler_ || depth_ != 0) fail("the document is incomplete");
    xmlSetStructuredErrorFunc(nullptr, nullptr);
    parser_ = nullptr;
    return problem_;
  }

 private:
  static XmlStream& self(void* context) { return *static_cast<XmlStream*>(context); }

  void fail(std::string_view cause) {
    if (!problem_.empty()) return;
    const int line = parser_ != nullptr && parser_->input != nullptr ? parser_->input->line : 1;
    problem_ = fmt::format("{}: {}", line + skipped_lines_, before_first(trim(cause), "\n"));
  }

  void guarded(const auto& work) {
    try {
      if (problem_.empty()) work();
    } catch (const std::exception& error) {
      fail(error.what());
    }
  }

  // Runners copy colour codes and other control characters into their reports, where XML forbids them.
  void blank_control_characters(std::span<char> bytes) const {
    const std::size_t step = wide_ ? 2 : 1;
    for (std::size_t at = 0; at + step <= bytes.size(); at += step) {
      char& low = bytes[at + low_byte_];
      const bool forbidden = static_cast<unsigned char>(low) < ' ' && low != '\t' && low != '\n' && low != '\r';
      if (forbidden && (!wide_ || bytes[at + 1 - low_byte_] == 0)) low = low == '\x1b' ? '\x7f' : ' ';
    }
  }

  // After a problem this reports the end of the input, which stops the parser.
  static int on_read(void* context, char* buffer, int capacity) {
    XmlStream& stream = self(context);
    if (!stream.problem_.empty()) return 0;
    const auto wanted = static_cast<std::size_t>(capacity & ~1);
    std::size_t size = stream.start_.copy(buffer, wanted);
    stream.start_.remove_prefix(size);
    size += std::fread(buffer + size, 1, wanted - size, stream.rest_);
    if (std::ferror(stream.rest_) != 0) stream.fail("cannot read the file");
    stream.blank_control_characters({buffer, size});
    return static_cast<int>(size);
  }

  static void on_open(void* context, const xmlChar* name, const xmlChar* /*prefix*/, const xmlChar* /*uri*/,
                      int /*namespace_count*/, const xmlChar** /*namespaces*/, int count, int /*defaulted*/,
                      const xmlChar** attributes) {
    XmlStream& stream = self(context);
    stream.guarded([&] {
      if (++stream.depth_ > k_deepest) throw Error("nested deeper than the limit of {} levels", k_deepest);
      if (!stream.handler_) stream.handler_ = stream.choose_handler_(view_of(name));
      stream.handler_->open(view_of(name), XmlAttributes({attributes, static_cast<std::size_t>(count) * 5}));
    });
  }

  static void on_close(void* context, const xmlChar* name, const xmlChar* /*prefix*/, const xmlChar* /*uri*/) {
    XmlStream& stream = self(context);
    stream.guarded([&] {
      --stream.depth_;
      stream.handler_->close(view_of(name));
    });
  }

  static void on_text(void* context, const xmlChar* text, int size) {
    XmlStream& stream = self(context);
    stream.guarded([&] {
      if (stream.handler_) stream.handler_->text(view_of(text, text + size));
    });
  }

  static void on_entity(void* context, const xmlChar* /*name*/, int /*type*/, const xmlChar* /*public_id*/,
                        const xmlChar* /*system_id*/, xmlChar* /*content*/) {
    self(context).fail("the document declares an entity, which is never expanded");
    xmlStopParser(self(context).parser_);
  }

  static void on_error(void* context, xmlError* error) {
    const std::string_view message = error->message != nullptr ? error->message : "not well-formed";
    const bool control_character = error->code == XML_ERR_INVALID_CHAR && message.starts_with("xmlParseCharRef");
    if (control_character && error->int1 == 0x1b && self(context).parser_->instate == XML_PARSER_CONTENT)
      on_text(context, reinterpret_cast<const xmlChar*>("\x1b"), 1);
    if (error->level == XML_ERR_WARNING || error->domain == XML_FROM_NAMESPACE || control_character) return;
    self(context).fail(fmt::format("broken XML: {}", message));
  }

  std::string_view start_;
  std::FILE* rest_;
  const HandlerForRoot& choose_handler_;
  bool wide_ = false;
  bool marked_ = false;
  std::size_t low_byte_ = 0;
  std::int64_t skipped_lines_ = 0;
  xmlParserCtxt* parser_ = nullptr;
  std::unique_ptr<XmlHandler> handler_;
  int depth_ = 0;
  std::string problem_;
};

}  // namespace

std::string_view XmlAttributes::operator[](std::string_view name) const {
  for (std::size_t at = 0; at < fields_.size(); at += 5) {
    if (view_of(fields_[at]) == name) return view_of(fields_[at + 3], fields_[at + 4]);
  }
  return {};
}

void read_xml(const std::string& name, std::string_view start, std::FILE* rest, const HandlerForRoot& choose_handler) {
  struct stat status{};
  if (fstat(fileno(rest), &status) == 0 && status.st_size > k_largest)
    throw Error("{}: larger than the limit of 8 GiB", name);
  const std::string problem = XmlStream(start, rest, choose_handler).parse();
  if (!problem.empty()) throw Error("{}:{}", name, problem);
}

void read_xml_file(const std::string& path, const HandlerForRoot& choose_handler) {
  const File file = open_for_reading(path);
  const std::string bytes = read_bytes(file.get(), path);
  if (!bytes.contains('<')) throw Error("{}: not XML", path);
  read_xml(path, bytes, file.get(), choose_handler);
}

}  // namespace smart_tests
