#pragma once

#include <tbb/global_control.h>

#include <optional>

namespace bbxp::front {

/// TBB ends the process if it cannot start a thread. While this lives, TBB may use the wanted
/// number of them or, if the system would refuse so many, fewer.
class Workers {
 public:
  /// Zero for one a core.
  explicit Workers(unsigned wanted);

 private:
  std::optional<tbb::global_control> control_;
};

}  // namespace bbxp::front
