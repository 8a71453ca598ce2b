#include "request/limits.hpp"

#include <algorithm>

namespace bbxp::request {

QueryOptions limits_of_proofs(const QueryOptions& answer, const std::atomic<bool>& cancel) {
  using Seconds = std::chrono::duration<double>;
  const Seconds limit = answer.time_limit;
  return {.time_limit = limit.count() == 0 ? limit : std::max(10 * limit, Seconds(10)),
          .cancel = &cancel};
}

QueryOptions limits_of_page(QueryOptions answer) {
  answer.time_limit /= 10;
  return answer;
}

}  // namespace bbxp::request
