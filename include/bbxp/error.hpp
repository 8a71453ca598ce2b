#pragma once

#include <functional>
#include <stdexcept>
#include <string>

namespace bbxp {

/// What is wrong with an input. Only the cause is always there.
///
/// Messages and notices know no front end. They name an option in backticks, by the word that all
/// of them share: `by_position`, or with a value, `task=classification`.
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
