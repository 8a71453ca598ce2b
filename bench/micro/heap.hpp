#pragma once

#include <cstddef>
#include <functional>

namespace bbxp::bench {

/// The most bytes that `work` holds at once through operator new.
std::size_t peak_heap(const std::function<void()>& work);

}  // namespace bbxp::bench
