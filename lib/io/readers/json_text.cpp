#include <fmt/format.h>
#include <rapidjson/error/en.h>
#include <rapidjson/memorystream.h>
#include <rapidjson/reader.h>

#include <algorithm>

#include "bbxp/error.hpp"
#include "model/limits.hpp"
#include "readers/json.hpp"

namespace bbxp::readers {
namespace {

using Kind = Document::Kind;
using rapidjson::SizeType;

class TextEvents : public rapidjson::BaseReaderHandler<rapidjson::UTF8<>, TextEvents> {
 public:
  TextEvents(Document& document, const rapidjson::MemoryStream& stream)
      : builder_(document, limits::json_nesting), stream_(stream) {}

  bool Null() { return add({.kind = Kind::null, .position = position()}); }
  bool Bool(bool value) {
    return add({.kind = Kind::boolean, .size = value ? 1U : 0U, .position = position()});
  }
  bool RawNumber(const char* /*copy*/, SizeType size, bool /*transient*/) {
    return add({.kind = Kind::number, .size = size, .position = position() - size});
  }
  bool String(const char* text, SizeType size, bool /*transient*/) {
    builder_.add_string({text, size}, position());
    return true;
  }
  bool StartObject() { return open(Kind::object); }
  bool StartArray() { return open(Kind::array); }
  bool EndObject(SizeType size) { return EndArray(size); }
  bool EndArray(SizeType /*size*/) {
    builder_.close();
    return true;
  }

 private:
  [[nodiscard]] std::uint32_t position() const { return stream_.Tell(); }
  bool add(Document::Entry entry) {
    builder_.add(entry);
    return true;
  }
  bool open(Kind kind) {
    builder_.open(kind, position());
    return true;
  }

  DocumentBuilder builder_;
  const rapidjson::MemoryStream& stream_;
};

}  // namespace

Document parse_json(std::string_view text) {
  constexpr unsigned flags = rapidjson::kParseIterativeFlag | rapidjson::kParseNanAndInfFlag |
                             rapidjson::kParseNumbersAsStringsFlag;
  Document document{.source = text};
  rapidjson::MemoryStream stream(text.data(), text.size());
  TextEvents events(document, stream);
  const rapidjson::ParseResult result = rapidjson::Reader().Parse<flags>(stream, events);
  const bool at_end = stream.Tell() == text.size();
  if (result && at_end) return document;
  if (at_end) throw Error("the JSON ends too soon, so the file is truncated", "Save it again.");

  // The parser takes a zero byte for the end.
  const auto code = result ? rapidjson::kParseErrorDocumentRootNotSingular : result.Code();
  const std::string_view before = text.substr(0, stream.Tell());
  throw Error({.place = fmt::format("line {}, column {}", 1 + std::ranges::count(before, '\n'),
                                    before.size() - before.rfind('\n')),
               .cause = "this is not valid JSON",
               .remedy = rapidjson::GetParseError_En(code)});
}

}  // namespace bbxp::readers
