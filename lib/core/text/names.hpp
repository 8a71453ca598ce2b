#pragma once

#include <cstddef>
#include <span>
#include <string>
#include <string_view>
#include <unordered_map>
#include <vector>

namespace bbxp {

/// Without the apostrophe that keeps a spreadsheet from taking a name or a label for a formula.
std::string_view unguarded(std::string_view text);

/// The same text for names that differ only in letter case, in spaces against underscores, or in
/// that apostrophe.
std::string fold_name(std::string_view name);

/// Finds names exactly or, failing that, folded.
class NameIndex {
 public:
  explicit NameIndex(std::span<const std::string> names);

  /// The positions of the names that match. More than one means that `name` is ambiguous.
  [[nodiscard]] std::span<const std::size_t> find(std::string_view name) const;

 private:
  std::unordered_map<std::string, std::vector<std::size_t>> exact_;
  std::unordered_map<std::string, std::vector<std::size_t>> folded_;
};

/// A sentence that names the nearest of `names` to a mistyped one; empty if there are none.
std::string suggest_nearest(std::string_view mistyped, std::span<const std::string> names);

}  // namespace bbxp
