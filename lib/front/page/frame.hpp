#pragma once

// What every page has, and the parts that they share.

#include <cstdint>
#include <span>
#include <string>
#include <string_view>

#include "bbxp/queries.hpp"
#include "notation/markup.hpp"

namespace bbxp::page {

using report::Markup;
using report::markup;

/// A whole page. It fetches nothing.
std::string document(std::string_view title, std::string_view subtitle, const Markup& body);

enum class Tone : std::uint8_t { good, bad, unsure, plain };
Markup badge(Tone tone, std::string_view text);

Markup caution(std::string_view text);
/// A caution that names the limit, and says what it cost.
Markup cut_short(Stop stop, std::string_view cost = {});

/// A table that scrolls sideways if the screen is too narrow. `head` and `lines` hold its cells.
Markup table(std::string_view label, const Markup& head, const Markup& lines);

/// A user's text, whose direction of writing does not reorder what is around it.
Markup isolated(std::string_view text);
Markup feature_name(const Oracle& oracle, std::size_t feature);
Markup feature_names(const Oracle& oracle, std::span<const std::size_t> features);
/// The feature's name, with the row's value.
Markup value_chip(const Oracle& oracle, RowView row, std::size_t feature);
/// A condition's text, with the feature's name set off.
Markup condition_text(const Oracle& oracle, const Condition& condition, const std::string& text);

}  // namespace bbxp::page
