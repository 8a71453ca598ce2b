#pragma once

#include "notation/subject.hpp"

namespace bbxp::report {

Entry verdict(Format format, const Subject& subject, const Oracle& oracle, const Verdict& verdict);

}  // namespace bbxp::report
