#include "request/workers.hpp"

#include <tbb/info.h>

#include <exception>
#include <latch>
#include <memory>
#include <semaphore>
#include <thread>
#include <vector>

namespace bbxp::front {
namespace {

/// How many more threads can run at once, up to `most`.
unsigned startable(unsigned most) {
  std::latch over(1);
  std::counting_semaphore<> started(0);
  std::vector<std::jthread> threads;
  try {
    threads.reserve(most);
    while (threads.size() < most) {
      threads.emplace_back([&] {
        // A thread's first allocation reserves more address space than its stack does.
        const std::unique_ptr<volatile char> first(new (std::nothrow) char);
        started.release();
        over.wait();
      });
      started.acquire();
    }
  } catch (const std::exception&) {
    most = threads.size();
  }
  over.count_down();
  return most;
}

}  // namespace

Workers::Workers(unsigned wanted) {
  const unsigned threads = wanted == 0 ? tbb::info::default_concurrency() : wanted;
  const unsigned others = startable(threads - 1);
  constexpr auto parameter = tbb::global_control::max_allowed_parallelism;
  if (others + 1 < threads) {
    control_.emplace(parameter, 1 + others / 8);  // The work needs room too.
  } else if (wanted > 1) {
    control_.emplace(parameter, wanted);
  }
}

}  // namespace bbxp::front
