#pragma once

#include <atomic>
#include <chrono>
#include <cstdint>
#include <functional>

#include "bbxp/queries.hpp"

namespace bbxp {

/// The limits of one query, and what it has used of them. Shared by the query's threads.
class Budget {
 public:
  explicit Budget(const QueryOptions& options);

  /// Called now and then by whichever thread is at work, but never by two at once.
  void on_progress(std::function<void()> report) { report_ = std::move(report); }

  void count_call() { ++calls_; }
  /// Pays for one node. Once false, it stays false.
  bool spend();
  /// The same without paying, for use within a long node.
  bool has_time();

  [[nodiscard]] Stop stop() const { return stop_; }
  [[nodiscard]] Statistics statistics() const;

 private:
  using Clock = std::chrono::steady_clock;

  [[nodiscard]] double seconds() const;
  bool halt(Stop reason);
  void report();

  const QueryOptions& options_;
  Clock::time_point start_ = Clock::now();
  std::function<void()> report_;
  std::atomic<double> next_report_;
  std::atomic<Stop> stop_ = Stop::done;
  std::atomic<std::uint64_t> calls_ = 0;
  std::atomic<std::uint64_t> nodes_ = 0;
};

}  // namespace bbxp
