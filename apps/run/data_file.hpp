#pragma once

#include <string>
#include <vector>

#include "bbxp/error.hpp"
#include "bbxp/oracle.hpp"
#include "terminal/console.hpp"

namespace bbxp::cli {

/// The rows of a --data file, or of standard input for `-`, matched to the oracle's model as ROWS
/// is. Lines of empty cells are skipped. Throws Error at a bad row, and if there is no row.
std::vector<Row> read_data(const std::string& file, const Options& options, const Oracle& oracle,
                           const NoticeHandler& notice);

}  // namespace bbxp::cli
