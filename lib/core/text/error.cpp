#include "bbxp/error.hpp"

#include <utility>

namespace bbxp {
namespace {

std::string message(const Problem& problem) {
  std::string text;
  if (!problem.file.empty()) text += problem.file + ": ";
  if (!problem.place.empty()) text += problem.place + ": ";
  text += problem.cause;
  if (!problem.remedy.empty()) text += ". " + problem.remedy;
  return text;
}

}  // namespace

Error::Error(Problem problem) : runtime_error(message(problem)), problem_(std::move(problem)) {}

Error::Error(std::string cause, std::string remedy)
    : Error(Problem{.cause = std::move(cause), .remedy = std::move(remedy)}) {}

}  // namespace bbxp
