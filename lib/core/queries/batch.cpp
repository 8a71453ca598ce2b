#include "bbxp/batch.hpp"

#include <tbb/global_control.h>
#include <tbb/info.h>
#include <tbb/parallel_pipeline.h>
#include <tbb/task_arena.h>

#include <algorithm>
#include <atomic>
#include <cstddef>
#include <exception>
#include <mutex>
#include <vector>

namespace bbxp::detail {
namespace {

/// Enough for the other threads to stay busy while the oldest item takes long.
constexpr std::size_t jobs_per_thread = 64;

/// An exception travels with its job, so that it overtakes no earlier result.
struct Slot {
  std::unique_ptr<Job> job{};
  std::exception_ptr failure{};
  std::mutex mutex{};

  template <class Step>
  void attempt(const Step& step) {
    if (failure) return;
    try {
      step();
    } catch (...) {
      failure = std::current_exception();
    }
  }
};

/// No lock here is ever contended. They repeat the order that TBB keeps, for a race detector, which
/// cannot see into TBB.
void run_pipeline(std::size_t threads, const std::function<std::unique_ptr<Job>()>& next) {
  // A ring: no more jobs than this are under way, and they end in order.
  std::vector<Slot> slots(jobs_per_thread * threads);
  std::size_t pulled = 0;
  std::atomic<bool> failed = false;
  std::exception_ptr first_failure;
  std::mutex pulling;
  std::mutex delivering;

  const auto pull = [&](tbb::flow_control& control) {
    const std::lock_guard in_turn(pulling);
    Slot* const slot = &slots[pulled++ % slots.size()];
    const std::lock_guard lock(slot->mutex);
    if (!failed) slot->attempt([&] { slot->job = next(); });
    if (slot->failure) failed = true;
    if (!slot->job && !slot->failure) control.stop();
    return slot;
  };
  const auto answer = [](Slot* slot) {
    const std::lock_guard lock(slot->mutex);
    // Without isolation, a thread that waits inside one query could start on another item.
    tbb::this_task_arena::isolate([&] { slot->attempt([&] { slot->job->answer(); }); });
    return slot;
  };
  const auto deliver = [&](Slot* slot) {
    const std::lock_guard in_turn(delivering);
    const std::lock_guard lock(slot->mutex);
    if (!first_failure) {
      slot->attempt([&] { slot->job->deliver(); });
      first_failure = slot->failure;
    }
    if (first_failure) failed = true;
    slot->job.reset();
    slot->failure = nullptr;
  };

  using Mode = tbb::filter_mode;
  const auto stages = tbb::make_filter<void, Slot*>(Mode::serial_in_order, pull) &
                      tbb::make_filter<Slot*, Slot*>(Mode::parallel, answer) &
                      tbb::make_filter<Slot*, void>(Mode::serial_in_order, deliver);
  const auto meet_other_threads = [&] { const std::scoped_lock both(pulling, delivering); };
  meet_other_threads();
  tbb::parallel_pipeline(slots.size(), stages);
  meet_other_threads();
  if (first_failure) std::rethrow_exception(first_failure);
}

}  // namespace

void run_jobs(unsigned threads, const std::function<std::unique_ptr<Job>()>& next) {
  if (threads == 1) {
    while (const std::unique_ptr<Job> job = next()) {
      job->answer();
      job->deliver();
    }
    return;
  }
  const std::size_t allowed =
      tbb::global_control::active_value(tbb::global_control::max_allowed_parallelism);
  const std::size_t wanted = threads == 0 ? tbb::info::default_concurrency() : threads;
  const std::size_t used = std::min(wanted, allowed);
  tbb::task_arena(static_cast<int>(used)).execute([&] { run_pipeline(used, next); });
}

}  // namespace bbxp::detail
