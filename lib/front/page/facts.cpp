#include "page/facts.hpp"

#include <ranges>

#include "bbxp/domain_file.hpp"
#include "model/usage.hpp"
#include "notation/layout.hpp"
#include "notation/subject.hpp"
#include "text/numbers.hpp"

namespace bbxp::page {

Markup fact(std::string_view name, const Markup& value) {
  return markup("<dt>{}</dt><dd>{}</dd>\n", name, value);
}

Markup facts_card(std::string_view title, const Markup& facts) {
  return markup("<section class=\"card\"><h2>{}</h2><dl class=\"facts\">\n{}</dl></section>\n",
                title, facts);
}

Markup model_summary(const Model& model, std::string_view name) {
  const Ensemble& ensemble = model.ensemble();
  Markup text = name.empty() ? Markup{} : markup("{}: ", isolated(name));
  text += markup("{} on {}", report::counted(ensemble.trees.size(), "tree"),
                 report::counted(ensemble.features.size(), "feature"));
  return ensemble.origin.empty() ? text : text += markup(" ({})", isolated(ensemble.origin));
}

Markup possible_rows(const Model& model, const Domain& domain, std::string_view name) {
  if (domain.empty())
    return {"Any that the model accepts, with any combination of values, however unlikely."};
  Markup lines;
  const std::string text = to_text(domain, model);
  for (const auto line : text | std::views::split('\n') | std::views::drop(1)) {
    const std::string_view words(line.begin(), line.end());
    if (!words.empty() && !words.starts_with('#')) lines += markup("<code>{}</code>\n", words);
  }
  return markup(
      "Those in the domain{}{}. Nothing is claimed of others."
      "<details><summary>The domain</summary>{}</details>",
      name.empty() ? "" : " of ", isolated(name), lines);
}

Markup usage_facts(const Usage& usage) {
  Markup facts;
  if (!usage.transform.is_none())
    facts += fact("Transform", markup("{}, after the link", to_text(usage.transform)));
  if (usage.missing) facts += fact("Missing", markup("{} means missing", shortest(*usage.missing)));
  return facts;
}

}  // namespace bbxp::page
