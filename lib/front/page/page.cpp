#include "bbxp/page.hpp"

#include "bbxp/error.hpp"
#include "notation/layout.hpp"
#include "notation/wording.hpp"
#include "page/facts.hpp"
#include "page/section.hpp"

namespace bbxp {
namespace page {
namespace {

Markup all_rows(const Oracle& oracle, std::span<const Section> sections, bool about_class,
                bool has_data) {
  Markup lines;
  for (const Section& section : sections) lines += section.overview();
  std::string quantity = about_class ? "class"
                                     : report::quantity(oracle.model(), oracle.options().output,
                                                        oracle.options().margin);
  quantity[0] += 'A' - 'a';
  const Markup head = markup("<th>Row</th><th>{}</th><th>Stays</th><th>Conditions</th>{}", quantity,
                             Markup{has_data ? "<th>Data covered</th>" : ""});
  return markup(R"(<nav class="card overview" id="rows"><h2>All rows</h2>{}</nav>)"
                "\n",
                table("All rows", head, lines));
}

Markup assumed(const Oracle& oracle, const PageOptions& options, const Distribution& data) {
  const Model& model = oracle.model();
  Markup facts = fact("Model", model_summary(model, options.model_name));
  facts +=
      fact("Possible rows", possible_rows(model, oracle.options().domain, options.domain_name));
  facts += usage_facts(model.usage());
  if (!options.data.empty()) {
    const std::size_t outside = options.data.size() - data.rows();
    facts += fact(
        "Data",
        markup("{}{}{}{}. Shares and bars describe them, and prove nothing.",
               report::counted(data.rows(), "row"), options.data_name.empty() ? "" : " of ",
               isolated(options.data_name),
               outside == 0 ? "" : fmt::format(", without the {} outside the domain", outside)));
  }
  const Preferences& asked = options.preferences;
  if (!asked.keep.empty()) facts += fact("Asked to keep", feature_names(oracle, asked.keep));
  if (!asked.avoid.empty()) facts += fact("Asked to avoid", feature_names(oracle, asked.avoid));
  facts +=
      fact("Meaning", {"Each claim is proven for the model as saved, on rows that exist and "
                       "rows that do not. It says what the model does, and not what causes what "
                       "in the world. A row can have several explanations."});
  return facts_card("What was assumed", facts);
}

}  // namespace
}  // namespace page

std::string to_html(const Oracle& oracle, std::span<const PageSection> sections,
                    const PageOptions& options) {
  if (sections.empty() || sections.size() > most_page_sections) {
    throw Error(fmt::format("a page holds from 1 to {} rows, and there are {}", most_page_sections,
                            sections.size()));
  }
  page::Distribution data(oracle, options.data);
  page::Bands bands(oracle, data);
  std::vector<page::Section> shown;
  for (const PageSection& section : sections)
    shown.emplace_back(oracle, section, shown.size(), options, data);

  const bool has_many = shown.size() > 1;
  page::Markup body;
  for (const std::string& warning : options.warnings) body += page::caution(warning);
  if (has_many) {
    const bool about_class = std::holds_alternative<Class>(sections[0].result.explanation.target);
    body += page::all_rows(oracle, shown, about_class, data.rows() > 0);
  }
  for (const page::Section& section : shown) body += section.card(bands, has_many);
  body += page::assumed(oracle, options, data);
  return page::document(
      has_many ? fmt::format("{} predictions, explained", shown.size()) : "A prediction, explained",
      options.model_name, body);
}

}  // namespace bbxp
