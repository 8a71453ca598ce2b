#include "readers/onnx_proto.hpp"

#include <algorithm>
#include <protozero/pbf_reader.hpp>

#include "bbxp/error.hpp"

namespace bbxp::readers::onnx {
namespace {

using protozero::pbf_reader;
using protozero::pbf_wire_type;

constexpr std::uint32_t varint(std::uint32_t tag) {
  return protozero::tag_and_type(tag, pbf_wire_type::varint);
}
constexpr std::uint32_t fixed32(std::uint32_t tag) {
  return protozero::tag_and_type(tag, pbf_wire_type::fixed32);
}
constexpr std::uint32_t delimited(std::uint32_t tag) {
  return protozero::tag_and_type(tag, pbf_wire_type::length_delimited);
}

std::string_view text_of(pbf_reader& field) {
  const protozero::data_view view = field.get_view();
  return {view.data(), view.size()};
}

/// Every string or nested message with this tag.
std::vector<std::string_view> fields(std::string_view message, std::uint32_t tag) {
  std::vector<std::string_view> found;
  for (pbf_reader reader(message.data(), message.size());
       reader.next(tag, pbf_wire_type::length_delimited);) {
    found.push_back(text_of(reader));
  }
  return found;
}

std::string_view field(std::string_view message, std::uint32_t tag) {
  const std::vector<std::string_view> found = fields(message, tag);
  return found.empty() ? "" : found.back();
}

std::int64_t integer_field(std::string_view message, std::uint32_t tag) {
  pbf_reader reader(message.data(), message.size());
  return reader.next(tag, pbf_wire_type::varint) ? reader.get_int64() : 0;
}

Attribute parse_attribute(std::string_view message) {
  enum Tag : std::uint8_t { name = 1, f = 2, i = 3, s = 4, floats = 7, ints = 8, strings = 9 };
  Attribute attribute;
  for (pbf_reader reader(message.data(), message.size()); reader.next();) {
    switch (reader.tag_and_type()) {
      case delimited(name):
        attribute.name = text_of(reader);
        break;
      case fixed32(f):
      case fixed32(floats):
        attribute.floats.push_back(reader.get_float());
        break;
      case delimited(floats):
        for (const float value : reader.get_packed_float()) attribute.floats.push_back(value);
        break;
      case varint(i):
      case varint(ints):
        attribute.integers.push_back(reader.get_int64());
        break;
      case delimited(ints):
        for (const auto value : reader.get_packed_int64()) attribute.integers.push_back(value);
        break;
      case delimited(s):
      case delimited(strings):
        attribute.strings.push_back(text_of(reader));
        break;
      default:
        reader.skip();
    }
  }
  return attribute;
}

Operator parse_operator(std::string_view message) {
  enum Tag : std::uint8_t { input = 1, output = 2, op_type = 4, attribute = 5 };
  Operator node{field(message, op_type), fields(message, input), fields(message, output)};
  for (const std::string_view bytes : fields(message, attribute)) {
    node.attributes.push_back(parse_attribute(bytes));
  }
  return node;
}

Input parse_input(std::string_view message) {
  enum Tag : std::uint8_t {
    name = 1,
    type = 2,
    tensor_type = 1,
    elem_type = 1,
    shape = 2,
    dim = 1,
    dim_value = 1
  };
  const std::string_view tensor = field(field(message, type), tensor_type);
  Input input{field(message, name), integer_field(tensor, elem_type)};
  for (const std::string_view size : fields(field(tensor, shape), dim)) {
    input.shape.push_back(integer_field(size, dim_value));
  }
  return input;
}

}  // namespace

const Attribute& Operator::operator[](std::string_view name) const {
  static const Attribute absent;
  const auto attribute = std::ranges::find(attributes, name, &Attribute::name);
  return attribute == attributes.end() ? absent : *attribute;
}

Graph parse_graph(std::string_view bytes) {
  enum Tag : std::uint8_t { graph = 7, node = 1, input = 11 };
  try {
    Graph parsed;
    const std::string_view message = field(bytes, graph);
    for (const auto entry : fields(message, input)) parsed.inputs.push_back(parse_input(entry));
    for (const auto entry : fields(message, node))
      parsed.operators.push_back(parse_operator(entry));
    return parsed;
  } catch (const protozero::exception&) {
    throw Error("the ONNX file is truncated or damaged", "Save it again.");
  }
}

}  // namespace bbxp::readers::onnx
