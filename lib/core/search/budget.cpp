#include "search/budget.hpp"

#include <algorithm>
#include <limits>

#include "bbxp/error.hpp"

namespace bbxp {
namespace {

// Reports come often at first, when bounds move fastest.
constexpr double shortest_pause = 0.001;
constexpr double longest_pause = 0.1;

}  // namespace

Budget::Budget(const QueryOptions& options) : options_(options), next_report_(shortest_pause) {
  if (!(options.time_limit.count() >= 0)) throw Error("the time limit is negative or not a number");
}

double Budget::seconds() const {
  return std::chrono::duration<double>(Clock::now() - start_).count();
}

bool Budget::halt(Stop reason) {
  Stop running = Stop::done;
  stop_.compare_exchange_strong(running, reason);
  return false;
}

bool Budget::spend() {
  if (!has_time()) return false;
  if (nodes_++ < options_.work_limit || options_.work_limit == 0) return true;
  --nodes_;
  return halt(Stop::work);
}

bool Budget::has_time() {
  if (stop_ != Stop::done) return false;
  if (options_.cancel != nullptr && *options_.cancel) return halt(Stop::interrupt);
  const double limit = options_.time_limit.count();
  if (limit == 0 && !report_) return true;
  const double now = seconds();
  if (limit > 0 && now >= limit) return halt(Stop::time);
  // The thread that moves the next report out of reach is the one to make this report.
  double due = next_report_;
  constexpr double never = std::numeric_limits<double>::infinity();
  if (report_ && now >= due && next_report_.compare_exchange_strong(due, never)) report();
  return true;
}

void Budget::report() {
  try {
    report_();
  } catch (...) {
    halt(Stop::interrupt);
    throw;
  }
  const double now = seconds();
  next_report_ = now + std::clamp(now / 4, shortest_pause, longest_pause);
}

Statistics Budget::statistics() const { return {calls_, nodes_, seconds()}; }

}  // namespace bbxp
