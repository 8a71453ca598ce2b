#include "answers/learning.hpp"

#include <fmt/format.h>

#include <array>
#include <chrono>

#include "report/fit.hpp"
#include "request/options.hpp"

namespace bbxp::front {

FitOptions fit_options(const Request& request) {
  FitOptions options = request.fit;
  options.threads = request.limits.threads;
  const bool is_tree = options.learner == FitOptions::Learner::tree;
  const char* const other = is_tree ? "boosting" : "tree";
  for (const Option& option : option_group(other)) {
    if (!request.given.contains(option.name)) continue;
    throw Error(fmt::format("`{}` is for `learner={}`", option.name, other),
                is_tree ? "Leave it out." : "Add that, or leave it out.");
  }
  if (request.given.contains("validation") && options.early_stopping == 0)
    throw Error("`validation` is the share of rows for early stopping", "Add `early_stopping=N`.");
  if (!request.given.contains("folds")) {
    options.folds = request.cross_validates ? 10 : 0;
  } else if (!request.cross_validates) {
    throw Error("`folds` is for cross-validation", "Add `alpha=cv`.");
  } else if (options.folds == 0) {
    throw Error("`folds` must be at least 2");
  }
  return options;
}

std::pair<Model, Answer> learn_model(const Dataset& data, FitOptions options, Host& host) {
  options.notice = host.notices();
  options.progress = [&](double done) { host.progress(0, {.fraction = done}); };
  const auto start = std::chrono::steady_clock::now();
  const Fit fitted = fit(data, options);
  const std::chrono::duration<double> time = std::chrono::steady_clock::now() - start;
  std::array<std::string, 3> texts;
  for (std::size_t format = 0; format < texts.size(); ++format)
    texts[format] = report::fit_report(data, options, fitted, time.count(), report::Format(format));
  return {fitted.model, {[texts](report::Format format) {
            return report::Entry{texts[static_cast<std::size_t>(format)]};
          }}};
}

}  // namespace bbxp::front
