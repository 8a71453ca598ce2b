// The tests of other features that best mimic a split.

#include <algorithm>
#include <array>

#include "learn/cart.hpp"

namespace bbxp::learn {
namespace {

/// Rows, by their Way.
using Tally = std::array<std::size_t, 3>;

Tally tally(std::span<const Entry> entries, std::span<const Way> ways) {
  Tally counts{};
  for (const Entry entry : entries) ++counts[static_cast<std::size_t>(ways[entry.row])];
  return counts;
}

/// Calls `visit` with the end of each run of one value, and its tally.
template <class Visit>
void for_each_run(std::span<const Entry> entries, std::span<const Way> ways, const Visit& visit) {
  for (std::size_t begin = 0, end = 0; begin < entries.size(); begin = end) {
    while (end < entries.size() && entries[end].rank == entries[begin].rank) ++end;
    visit(end, tally(entries.subspan(begin, end - begin), ways));
  }
}

struct Surrogate {
  std::size_t agreement = 0;
  Node test{};
  std::size_t position = 0;
};

Surrogate mimic_by_threshold(std::span<const Entry> present, std::span<const Way> ways) {
  Surrogate best;
  const Tally all = tally(present, ways);
  Tally below{};
  for_each_run(present, ways, [&](std::size_t end, const Tally& run) {
    for (const std::uint32_t child : {0, 1}) below[child] += run[child];
    for (const std::uint32_t child : {0, 1}) {
      const std::size_t agreement = below[child] + all[1 - child] - below[1 - child];
      if (agreement > best.agreement) best = {agreement, {.left = child, .right = 1 - child}, end};
    }
  });
  return best;
}

Surrogate mimic_by_categories(std::span<const Entry> present, std::span<const Way> ways,
                              std::uint32_t larger) {
  Surrogate best{.test = {.left = 1 - larger, .right = larger}};
  for_each_run(present, ways, [&](std::size_t end, const Tally& run) {
    best.agreement += std::max(run[0], run[1]);
    if (run[1 - larger] <= run[larger]) return;
    best.test.categories.push_back(static_cast<Code>(present[end - 1].rank));
  });
  return best;
}

}  // namespace

void add_surrogates(const Job& job, const SortedColumns& columns, Extent node,
                    std::span<const Way> ways, std::vector<Node>& tests) {
  const Tally sides = tally(columns.slice(tests[0].feature, node).present, ways);
  const std::uint32_t larger = sides[1] > sides[0] ? 1 : 0;
  std::vector<Surrogate> found;
  for (std::uint32_t feature = 0; feature < job.data.columns.size(); ++feature) {
    if (feature == tests[0].feature) continue;
    const std::span<const Entry> present = columns.slice(feature, node).present;
    const bool is_categorical = job.is_categorical(feature);
    Surrogate surrogate = is_categorical ? mimic_by_categories(present, ways, larger)
                                         : mimic_by_threshold(present, ways);
    if (surrogate.agreement <= sides[larger]) continue;
    surrogate.test.feature = feature;
    if (!is_categorical) {
      surrogate.test.threshold = columns.threshold(feature, node, surrogate.position);
    }
    found.push_back(std::move(surrogate));
  }
  std::ranges::stable_sort(found, std::greater(), &Surrogate::agreement);
  found.resize(std::min(found.size(), job.options.surrogates));
  for (Surrogate& surrogate : found) tests.push_back(std::move(surrogate.test));
  tests.back().missing_goes_left = tests.back().left == larger;
}

}  // namespace bbxp::learn
