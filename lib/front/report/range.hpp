#pragma once

#include <span>

#include "notation/subject.hpp"

namespace bbxp::report {

/// If not empty, `freed` says that the term holds all other features as they are in the row.
Entry range(Format format, const Subject& subject, const Oracle& oracle, const Range& range,
            std::span<const std::size_t> freed);

}  // namespace bbxp::report
