#include "text/version.hpp"

namespace bbxp {

std::string_view version() { return BBXP_VERSION; }

}  // namespace bbxp
