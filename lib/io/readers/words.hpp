#pragma once

#include <algorithm>
#include <string_view>
#include <vector>

namespace bbxp::readers {

/// Takes from `text` all that comes before a separator, and the separator.
inline std::string_view take_until(std::string_view& text, char separator) {
  const std::string_view taken = text.substr(0, text.find(separator));
  text.remove_prefix(std::min(taken.size() + 1, text.size()));
  return taken;
}

/// The pieces between separators, without the empty ones.
inline std::vector<std::string_view> split_words(std::string_view text, char separator = ' ') {
  std::vector<std::string_view> words;
  while (!text.empty()) {
    if (const auto word = take_until(text, separator); !word.empty()) words.push_back(word);
  }
  return words;
}

}  // namespace bbxp::readers
