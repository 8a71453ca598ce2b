// Universal Binary JSON (draft 12), in which XGBoost saves by default.

#include <fmt/format.h>

#include <bit>
#include <cmath>

#include "bbxp/error.hpp"
#include "model/limits.hpp"
#include "readers/json.hpp"

namespace bbxp::readers {
namespace {

using Kind = Document::Kind;

/// It recurses only as deep as the builder lets containers nest.
class BinaryReader {
 public:
  BinaryReader(Document& document, std::string_view bytes)
      : document_(document), builder_(document, limits::ubjson_nesting), bytes_(bytes) {}

  void read_all() {
    read_value(take_marker());
    while (skip('N')) continue;
    if (at_ < bytes_.size()) fail();
  }

 private:
  [[noreturn]] void fail() const {
    throw Error({.place = fmt::format("byte {}", at_), .cause = "this is not valid UBJSON"});
  }

  std::string_view take(std::size_t count) {
    if (count > bytes_.size() - at_)
      throw Error("the UBJSON ends too soon, so the file is truncated", "Save it again.");
    at_ += count;
    return bytes_.substr(at_ - count, count);
  }
  bool skip(char marker) { return bytes_.substr(at_).starts_with(marker) && ++at_ > 0; }
  char take_marker() {
    while (skip('N')) continue;
    return take(1)[0];
  }
  template <class Bits>
  Bits take_big_endian() {
    std::uint64_t bits = 0;
    for (const unsigned char byte : take(sizeof(Bits))) bits = bits << 8 | byte;
    return static_cast<Bits>(bits);
  }

  std::int64_t take_integer(char type) {
    if (type == 'i') return take_big_endian<std::int8_t>();
    if (type == 'U') return take_big_endian<std::uint8_t>();
    if (type == 'I') return take_big_endian<std::int16_t>();
    if (type == 'l') return take_big_endian<std::int32_t>();
    if (type != 'L') fail();
    return take_big_endian<std::int64_t>();
  }
  std::size_t take_size() {
    const std::int64_t size = take_integer(take_marker());
    if (size < 0) fail();
    return size;
  }

  void add_number(double value) {
    builder_.add({.kind = Kind::binary_number,
                  .link = static_cast<std::uint32_t>(document_.numbers.size())});
    document_.numbers.push_back(value);
  }

  void read_value(char type) {
    // A typed array of nulls has a count and no bytes.
    if (document_.entries.size() > bytes_.size())
      throw Error("the UBJSON has more values than bytes");
    if (type == 'd') return add_number(std::bit_cast<float>(take_big_endian<std::uint32_t>()));
    if (type == 'D') return add_number(std::bit_cast<double>(take_big_endian<std::uint64_t>()));
    if (type == 'Z') return builder_.add({.kind = Kind::null});
    if (type == 'T' || type == 'F')
      return builder_.add({.kind = Kind::boolean, .size = type == 'T' ? 1U : 0U});
    if (type == 'S' || type == 'C')
      return builder_.add_string(take(type == 'C' ? 1 : take_size()), 0);
    if (type == '[' || type == '{') return read_container(type == '{');
    const std::int64_t integer = take_integer(type);
    const auto number = static_cast<double>(integer);
    // One that a double would round can only be a label, and is kept as text.
    std::abs(number) < 0x1p53 ? add_number(number)
                              : builder_.add_string(fmt::to_string(integer), 0);
  }

  /// It may state one type for all its values, and their count in place of a closing marker.
  void read_container(bool is_object) {
    builder_.open(is_object ? Kind::object : Kind::array, 0);
    const char type = skip('$') ? take(1)[0] : '\0';
    const bool is_counted = skip('#');
    if (type != '\0' && !is_counted) fail();
    for (std::size_t left = is_counted ? take_size() : 0;; --left) {
      while (!is_counted && skip('N')) continue;
      if (is_counted ? left == 0 : skip(is_object ? '}' : ']')) break;
      if (is_object) builder_.add_string(take(take_size()), 0);
      read_value(type != '\0' ? type : take_marker());
    }
    builder_.close();
  }

  Document& document_;
  DocumentBuilder builder_;
  std::string_view bytes_;
  std::size_t at_ = 0;
};

}  // namespace

Document parse_ubjson(std::string_view bytes) {
  Document document;
  BinaryReader(document, bytes).read_all();
  return document;
}

}  // namespace bbxp::readers
