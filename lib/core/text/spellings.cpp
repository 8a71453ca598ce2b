#include "text/spellings.hpp"

#include <algorithm>
#include <array>
#include <charconv>

namespace bbxp {
namespace {

using namespace std::string_view_literals;

bool same_letters(std::string_view text, std::string_view lower_case) {
  return std::ranges::equal(text, lower_case, [](char letter, char lower) {
    return (letter >= 'A' && letter <= 'Z' ? letter - 'A' + 'a' : letter) == lower;
  });
}

}  // namespace

std::string_view trim_cell(std::string_view cell) {
  for (std::size_t before = 0; before != cell.size();) {
    before = cell.size();
    for (const std::string_view space : {" "sv, "\t"sv, "\u00a0"sv}) {
      if (cell.starts_with(space)) cell.remove_prefix(space.size());
      if (cell.ends_with(space)) cell.remove_suffix(space.size());
    }
  }
  return cell;
}

bool spells_missing(std::string_view text) {
  // "None" is what Python prints. In other letter cases it is a word, which may well mean 0.
  constexpr std::array any_case{""sv,     "na"sv, "n/a"sv,  "nan"sv, "-nan"sv,
                                "null"sv, "?"sv,  "#n/a"sv, "<na>"sv};
  return text == "None" || text == "\\N" ||
         std::ranges::any_of(any_case, [&](auto word) { return same_letters(text, word); });
}

std::optional<bool> parse_truth(std::string_view text) {
  if (same_letters(text, "true")) return true;
  if (same_letters(text, "false")) return false;
  return {};
}

std::optional<std::size_t> position_in_name(std::string_view name) {
  for (const std::string_view prefix : {"f"sv, "column_"sv, "column "sv}) {
    if (!same_letters(name.substr(0, prefix.size()), prefix)) continue;
    std::size_t position = 0;
    const char* const end = name.data() + name.size();
    const auto [stop, error] = std::from_chars(name.data() + prefix.size(), end, position);
    if (error == std::errc() && stop == end) return position;
  }
  return {};
}

}  // namespace bbxp
