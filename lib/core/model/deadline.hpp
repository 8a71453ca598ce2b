#pragma once

#include <algorithm>
#include <atomic>
#include <chrono>
#include <cstdint>
#include <exception>

#include "bbxp/queries.hpp"

namespace bbxp {

/// Ends the set-up of a query, which has nothing to show until it is whole. It allows a little more
/// than the query's limit, so that a small model always gets there. For one thread at a time.
class Deadline {
 public:
  struct Passed : std::exception {};

  /// It never passes.
  Deadline() = default;
  /// From now on.
  explicit Deadline(const QueryOptions& options)
      : limit_(options.time_limit), cancel_(options.cancel) {}

  [[nodiscard]] bool has_passed() const {
    const Clock::time_point now = Clock::now();
    if (cancel_ != nullptr && *cancel_) cancelled_ = std::min(cancelled_, now);
    return cancelled_ < now - grace || (limit_.count() > 0 && now - start_ > limit_ + grace);
  }

  /// Throws Passed if it has. It reads the clock only after enough steps, so it is cheap in a loop.
  void check(std::uint64_t steps = 1) const {
    steps_ += steps;
    if (steps_ < steps_between_checks) return;
    steps_ = 0;
    if (has_passed()) throw Passed();
  }

 private:
  using Clock = std::chrono::steady_clock;
  static constexpr std::uint64_t steps_between_checks = 256;
  static constexpr std::chrono::milliseconds grace{150};

  Clock::time_point start_ = Clock::now();
  std::chrono::duration<double> limit_{};
  const std::atomic<bool>* cancel_ = nullptr;
  mutable std::uint64_t steps_ = 0;
  mutable Clock::time_point cancelled_ = Clock::time_point::max();  // When that was first seen.
};

}  // namespace bbxp
