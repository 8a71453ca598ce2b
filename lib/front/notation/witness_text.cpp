#include "notation/witness_text.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <vector>

#include "notation/layout.hpp"
#include "notation/readable.hpp"
#include "text/quoting.hpp"

namespace bbxp::report {
namespace {

constexpr std::size_t longest_table = 24;
constexpr std::size_t longest_paragraph = 150;

std::string name(const Oracle& oracle, std::size_t feature) {
  return printable(oracle.features()[feature].name);
}

std::string table(const Oracle& oracle, std::span<const ShownWitness> witnesses,
                  std::span<const std::size_t> features, RowView reference) {
  std::vector<RowView> rows;
  std::vector<Cells> lines{{"Feature"}};
  if (!reference.empty()) {
    rows.push_back(reference);
    lines[0].emplace_back("This row");
  }
  for (const ShownWitness& witness : witnesses) {
    rows.push_back(witness.row);
    lines[0].push_back(witness.result.empty() ? witness.title
                                              : witness.title + ": " + witness.result);
  }
  for (const std::size_t feature : features) {
    Cells& cells = lines.emplace_back(Cells{name(oracle, feature)});
    for (const RowView row : rows) cells.push_back(printable(Readable(oracle).value(row, feature)));
  }
  return columns(lines);
}

std::string paragraph(const Oracle& oracle, const ShownWitness& witness,
                      std::span<const std::size_t> features) {
  std::vector<std::string> items;
  for (const std::size_t feature : features.first(std::min(features.size(), longest_paragraph))) {
    items.push_back(name(oracle, feature) + ": " +
                    printable(Readable(oracle).value(witness.row, feature)));
  }
  if (features.empty()) items.emplace_back("this row itself");
  if (features.size() > items.size()) {
    items.push_back(fmt::format("and {} more (see --format json)", features.size() - items.size()));
  }
  const std::string title =
      witness.result.empty() ? "" : fmt::format("  {}: {}\n", witness.title, witness.result);
  return title + flowed(items);
}

}  // namespace

std::string witness_text(const Oracle& oracle, std::span<const ShownWitness> witnesses,
                         RowView reference) {
  const auto features_of = [&](std::span<const ShownWitness> shown) {
    std::vector<std::size_t> features = oracle.attributes();
    if (reference.empty()) return features;
    std::erase_if(features, [&](std::size_t feature) {
      return std::ranges::all_of(shown, [&](const ShownWitness& witness) {
        return oracle.describe(witness.row, feature) == oracle.describe(reference, feature);
      });
    });
    return features;
  };
  const std::vector<std::size_t> features = features_of(witnesses);
  if (features.size() <= longest_table) return table(oracle, witnesses, features, reference);

  std::string text;
  for (const ShownWitness& witness : witnesses) {
    if (!text.empty()) text += '\n';
    text += paragraph(oracle, witness, features_of({&witness, 1}));
  }
  return text;
}

}  // namespace bbxp::report
