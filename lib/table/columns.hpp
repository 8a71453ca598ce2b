#pragma once

#include <cstddef>
#include <vector>

#include "bbxp/model.hpp"
#include "bbxp/table.hpp"
#include "table/cell_reader.hpp"
#include "table/table.hpp"

namespace bbxp {

/// Which columns of a table hold what.
struct Columns {
  std::vector<std::size_t> of_features;
  std::vector<std::size_t> carried;
  /// The table was said to have no header, and yet its first row looks like one.
  bool first_row_is_header = false;
};

/// Recognises the header of a table of rows for `model`.
HeaderFit header_fit(const Model& model, const TableOptions& options);

/// Throws Error unless each feature has one column, beyond reasonable doubt.
Columns match_columns(Table& table, const Model& model, const CellReader& values,
                      const TableOptions& options);

}  // namespace bbxp
