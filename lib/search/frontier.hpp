#pragma once

#include <atomic>
#include <cstdint>
#include <mutex>
#include <optional>
#include <span>
#include <vector>

#include "search/goal.hpp"

namespace bbxp {

/// A box that is yet to be searched for one goal.
struct OpenNode {
  std::size_t goal = 0;
  Cost bound = 0;
  Box box;
  bool is_deep = false;  ///< More than one split from the root, whose shifts it starts from.
};

/// The open nodes of a search, shared by its threads. Goals take turns, and within a goal the node
/// with the least bound goes first, so that the bound of the whole keeps moving.
class Frontier {
 public:
  void reset(std::span<Goal* const> goals);

  void push(OpenNode node);
  /// The node counts as open until finish() is called for it.
  std::optional<OpenNode> take();
  void finish(const OpenNode& node, std::uint64_t work);

  /// The nodes that wait to be taken.
  [[nodiscard]] std::size_t size() const { return size_; }
  /// No wanted row that is yet to be found costs less. `impossible` if there is none.
  [[nodiscard]] Cost bound(std::size_t goal) const;

 private:
  struct Queue {
    const Goal* goal = nullptr;
    std::vector<OpenNode> heap;
    std::vector<Cost> taken;  // The bounds of the nodes that are being searched.
    std::uint64_t work = 0;
  };

  mutable std::mutex mutex_;
  std::vector<Queue> queues_;
  std::atomic<std::size_t> size_ = 0;
};

}  // namespace bbxp
