#include "text/names.hpp"

#include <utf8proc.h>

#include <algorithm>
#include <cstdlib>
#include <memory>
#include <numeric>

#include "text/quoting.hpp"

namespace bbxp {
namespace {

std::size_t edit_distance(std::string_view from, std::string_view to) {
  // The cost is quadratic, and the start of a long name is enough for a hint.
  constexpr std::size_t compared = 64;
  from = from.substr(0, compared);
  to = to.substr(0, compared);
  std::vector<std::size_t> costs(to.size() + 1);
  std::iota(costs.begin(), costs.end(), 0);
  for (const char letter : from) {
    std::size_t diagonal = costs[0]++;
    for (std::size_t j = 1; j <= to.size(); ++j) {
      const std::size_t replaced = diagonal + (letter == to[j - 1] ? 0 : 1);
      diagonal = costs[j];
      costs[j] = std::min({replaced, costs[j] + 1, costs[j - 1] + 1});
    }
  }
  return costs.back();
}

}  // namespace

std::string_view unguarded(std::string_view text) {
  if (!text.starts_with('\'')) return text;
  const std::size_t sign = text.find_first_of("=+-@");
  const bool is_guard = sign < text.size() && sign == text.find_first_not_of(" \t\n", 1);
  return text.substr(is_guard ? 1 : 0);
}

std::string fold_name(std::string_view name) {
  name = unguarded(name);
  utf8proc_uint8_t* mapped = nullptr;
  const auto size = utf8proc_map(
      reinterpret_cast<const utf8proc_uint8_t*>(name.data()), std::ssize(name), &mapped,
      static_cast<utf8proc_option_t>(UTF8PROC_CASEFOLD | UTF8PROC_COMPOSE | UTF8PROC_STABLE));
  const std::unique_ptr<void, decltype(&std::free)> owner(mapped, &std::free);
  std::string folded(size < 0 ? name : std::string_view(reinterpret_cast<char*>(mapped), size));
  std::ranges::replace(folded, ' ', '_');
  return folded;
}

NameIndex::NameIndex(std::span<const std::string> names) {
  for (std::size_t position = 0; position < names.size(); ++position) {
    exact_[names[position]].push_back(position);
    folded_[fold_name(names[position])].push_back(position);
  }
}

std::span<const std::size_t> NameIndex::find(std::string_view name) const {
  if (const auto it = exact_.find(std::string(name)); it != exact_.end()) return it->second;
  if (const auto it = folded_.find(fold_name(name)); it != folded_.end()) return it->second;
  return {};
}

std::string suggest_nearest(std::string_view mistyped, std::span<const std::string> names) {
  if (names.empty()) return {};
  const std::string folded = fold_name(mistyped);
  std::vector<std::size_t> distances;
  distances.reserve(names.size());
  for (const std::string& name : names) distances.push_back(edit_distance(folded, fold_name(name)));
  const std::string& nearest = names[std::ranges::min_element(distances) - distances.begin()];
  return "The nearest is " + cite(nearest) + ".";
}

}  // namespace bbxp
