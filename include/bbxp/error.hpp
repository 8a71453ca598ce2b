#pragma once

#include <functional>
#include <stdexcept>
#include <string>

namespace bbxp {

/// What is wrong with an input. Only the cause is always there.
struct Problem {
  std::string file{};
  std::string place{};
  std::string cause{};
  std::string remedy{};
};

/// Thrown for any bad input. what() reads "file: place: cause. Remedy."
class Error : public std::runtime_error {
 public:
  explicit Error(Problem problem);
  explicit Error(std::string cause, std::string remedy = {});

  [[nodiscard]] const Problem& problem() const noexcept { return problem_; }

 private:
  Problem problem_;
};

/// Receives what a user should know but that stops nothing. May be empty.
using NoticeHandler = std::function<void(const std::string&)>;

}  // namespace bbxp
