#pragma once

#include <functional>
#include <iosfwd>
#include <optional>

namespace bbxp::test {

/// Solves the LP file that `write` fills. Gives the objective, or nothing if it is infeasible.
std::optional<double> solve_with_cbc(const std::function<void(std::ostream&)>& write);

}  // namespace bbxp::test
