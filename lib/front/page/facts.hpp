#pragma once

// The list of what a page's claims rest on.

#include <string_view>

#include "page/frame.hpp"

namespace bbxp::page {

/// One entry of the list.
Markup fact(std::string_view name, const Markup& value);
Markup facts_card(std::string_view title, const Markup& facts);

/// Its name, origin and size.
Markup model_summary(const Model& model, std::string_view name);
/// Which rows count as possible.
Markup possible_rows(const Model& model, const Domain& domain, std::string_view name);
/// The entries for a transform and for a number that means missing, if there are any.
Markup usage_facts(const Usage& usage);

}  // namespace bbxp::page
