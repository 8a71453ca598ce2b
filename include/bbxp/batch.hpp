#pragma once

#include <functional>
#include <memory>
#include <optional>
#include <type_traits>
#include <utility>

namespace bbxp {
namespace detail {

/// One item on its way through a batch.
class Job {
 public:
  virtual ~Job() = default;
  virtual void answer() = 0;
  virtual void deliver() = 0;
};

void run_jobs(unsigned threads, const std::function<std::unique_ptr<Job>()>& next);

}  // namespace detail

/// Pulls items from `next` until it returns an empty optional, calls `answer(item)` for many at
/// once, and passes each result to `deliver`, one at a time and in the items' order. Only a few
/// dozen items a thread are held at any moment.
///
/// Zero `threads` means all cores, and one starts no thread pool. A query that is given the same
/// number borrows the threads that are idle. If any of the three throws, the results of the earlier
/// items are delivered, no later one is, and the exception reaches the caller.
template <class Next, class Answer, class Deliver>
void answer_in_order(unsigned threads, Next next, const Answer& answer, Deliver deliver) {
  using Item = typename std::invoke_result_t<Next&>::value_type;

  class ItemJob final : public detail::Job {
   public:
    ItemJob(Item item, const Answer& answerer, Deliver& deliverer)
        : item_(std::move(item)), answer_(answerer), deliver_(deliverer) {}
    void answer() override { result_.emplace(answer_(item_)); }
    void deliver() override { deliver_(std::move(*result_)); }

   private:
    Item item_;
    const Answer& answer_;
    Deliver& deliver_;
    std::optional<std::invoke_result_t<const Answer&, Item&>> result_;
  };

  detail::run_jobs(threads, [&]() -> std::unique_ptr<detail::Job> {
    std::optional<Item> item = next();
    if (!item) return nullptr;
    return std::make_unique<ItemJob>(std::move(*item), answer, deliver);
  });
}

}  // namespace bbxp
