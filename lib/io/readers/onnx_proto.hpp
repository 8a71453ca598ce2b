#pragma once

// The few fields of onnx.proto that a tree ensemble needs. Texts point into the file's bytes.

#include <cstdint>
#include <string_view>
#include <vector>

namespace bbxp::readers::onnx {

/// Values of TensorProto.DataType.
inline constexpr std::int64_t float_type = 1;
inline constexpr std::int64_t double_type = 11;

/// A single value is held as a list of one.
struct Attribute {
  std::string_view name{};
  std::vector<std::int64_t> integers{};
  std::vector<float> floats{};
  std::vector<std::string_view> strings{};
};

struct Operator {
  std::string_view type{};
  std::vector<std::string_view> inputs{};
  std::vector<std::string_view> outputs{};
  std::vector<Attribute> attributes{};

  /// An empty one if it is absent.
  [[nodiscard]] const Attribute& operator[](std::string_view name) const;
};

struct Input {
  std::string_view name{};
  std::int64_t type = 0;
  std::vector<std::int64_t> shape{};  ///< 0 where a size is unknown.
};

struct Graph {
  std::vector<Input> inputs{};
  std::vector<Operator> operators{};
};

Graph parse_graph(std::string_view bytes);

/// The tree ensemble. Throws Error if another operator changes what goes in or comes out.
const Operator& find_ensemble(const Graph& graph);

}  // namespace bbxp::readers::onnx
