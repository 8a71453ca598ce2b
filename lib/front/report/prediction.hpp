#pragma once

#include "notation/subject.hpp"

namespace bbxp::report {

Entry prediction(Format format, const Subject& subject, const Prediction& prediction);

}  // namespace bbxp::report
