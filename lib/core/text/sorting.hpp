#pragma once

#include <algorithm>
#include <vector>

namespace bbxp {

template <class Item>
void sort_unique(std::vector<Item>& items) {
  std::ranges::sort(items);
  items.erase(std::unique(items.begin(), items.end()), items.end());
}

}  // namespace bbxp
