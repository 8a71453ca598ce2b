#pragma once

// The lines of a LightGBM file, sorted into blocks.

#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

namespace bbxp::readers {

/// The `key=value` lines of the header or of one tree. Errors name the line.
class Block {
 public:
  explicit Block(std::size_t first_line) : first_line_(first_line) {}

  void add(std::string_view line, std::size_t number);

  [[nodiscard]] bool has(std::string_view key) const { return find(key) != nullptr; }
  /// Empty if the key is absent.
  [[nodiscard]] std::string_view text(std::string_view key) const;
  [[nodiscard]] std::vector<std::string_view> words(std::string_view key, std::size_t count) const;
  [[nodiscard]] std::vector<double> numbers(std::string_view key, std::size_t count) const;
  /// `count` whole numbers, each from `least` to `most`.
  [[nodiscard]] std::vector<std::int64_t> integers(std::string_view key, std::size_t count,
                                                   std::int64_t least, std::int64_t most) const;
  [[nodiscard]] std::int64_t integer(std::string_view key, std::int64_t least,
                                     std::int64_t most) const {
    return integers(key, 1, least, most)[0];
  }

  [[noreturn]] void fail(std::string_view key, std::string cause, std::string remedy = {}) const;

 private:
  struct Line {
    std::string_view key;
    std::string_view value;
    std::size_t number;
  };

  [[nodiscard]] const Line* find(std::string_view key) const;

  std::size_t first_line_;
  std::vector<Line> lines_;
};

struct LightgbmText {
  Block header{1};
  std::vector<Block> trees{};
  std::string_view categorical_feature{};
  std::string_view pandas_categorical{};
  bool lacks_ending = false;  ///< Neither parameters nor labels follow the trees.
};

/// Throws Error if the text stops among the trees or the parameters.
LightgbmText split_lightgbm(std::string_view text);

}  // namespace bbxp::readers
