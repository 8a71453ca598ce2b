#include <algorithm>
#include <utility>

#include "bbxp/queries.hpp"
#include "queries/workspace.hpp"

namespace bbxp {

class Inquiry::State {
 public:
  State(const Oracle& oracle, const Term& given)
      : workspace(oracle), term(theory().simplify(given)) {}

  [[nodiscard]] const Theory& theory() const { return workspace.oracle.compiled().theory; }

  Workspace workspace;
  Term term;
};

Inquiry::Inquiry(const Oracle& oracle, const Term& term)
    : state_(std::make_unique<State>(oracle, term)) {}
Inquiry::Inquiry(Inquiry&&) noexcept = default;
Inquiry& Inquiry::operator=(Inquiry&&) noexcept = default;
Inquiry::~Inquiry() = default;

const Term& Inquiry::term() const { return state_->term; }

void Inquiry::set(const Condition& condition) {
  const Theory& theory = state_->theory();
  Condition simplified = std::move(theory.simplify({condition})[0]);
  drop(simplified.feature);
  const auto variable = [&](const Condition& other) { return theory.variable_of(other.feature); };
  const auto place = std::ranges::lower_bound(state_->term, variable(simplified), {}, variable);
  state_->term.insert(place, std::move(simplified));
}

void Inquiry::drop(std::size_t feature) {
  const Theory& theory = state_->theory();
  const std::size_t attribute = theory.variable(theory.variable_of(feature)).feature();
  std::erase_if(state_->term,
                [&](const Condition& condition) { return condition.feature == attribute; });
}

Verdict Inquiry::check(const Target& target, const QueryOptions& options) {
  return bbxp::check(state_->workspace, state_->term, target, options);
}

Range Inquiry::range(const QueryOptions& options) {
  return bbxp::range(state_->workspace, state_->term, {}, options);
}

}  // namespace bbxp
