#pragma once

#include "notation/subject.hpp"

namespace bbxp::report {

/// A row as a line of a table that the model can read. With no row, there is only the heading.
Entry table_line(const Model& model, RowView row);

}  // namespace bbxp::report
