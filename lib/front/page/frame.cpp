#include "page/frame.hpp"

#include <algorithm>
#include <array>

#include "notation/readable.hpp"
#include "notation/wording.hpp"
#include "text/numbers.hpp"
#include "text/quoting.hpp"
#include "text/version.hpp"
#include "theory/condition_text.hpp"

namespace bbxp::page {
namespace {

#include "page_assets.inc"

}  // namespace

std::string document(std::string_view title, std::string_view subtitle, const Markup& body) {
  return markup(R"(<!DOCTYPE html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy"
      content="default-src 'none'; style-src 'unsafe-inline'; script-src 'unsafe-inline'">
<title>{0}</title>
<style>
{1}</style>
</head>
<body>
<header><h1>{0}</h1><p>{2}</p></header>
<main>
{3}</main>
<footer>Made by bbxp {4}.</footer>
<script>
{5}</script>
</body>
</html>
)",
                title, Markup{std::string(style)}, subtitle, body, version(),
                Markup{std::string(script)})
      .text;
}

Markup badge(Tone tone, std::string_view text) {
  constexpr std::array names{"good", "bad", "unsure", "plain"};
  return markup(R"(<span class="badge {}">{}</span>)", names.at(static_cast<std::size_t>(tone)),
                text);
}

Markup caution(std::string_view text) { return markup("<p class=\"caution\">{}</p>\n", text); }
Markup cut_short(Stop stop, std::string_view cost) {
  return caution(fmt::format("{}. {}", report::why_stopped(stop), cost));
}

Markup table(std::string_view label, const Markup& head, const Markup& lines) {
  return markup(R"(<div class="scroll"><table aria-label="{}">)"
                "<thead><tr>{}</tr></thead>\n<tbody>\n{}</tbody></table></div>\n",
                label, head, lines);
}

Markup isolated(std::string_view text) { return markup("<bdi>{}</bdi>", text); }

Markup feature_name(const Oracle& oracle, std::size_t feature) {
  return isolated(oracle.features()[feature].name);
}

Markup feature_names(const Oracle& oracle, std::span<const std::size_t> features) {
  Markup names;
  for (const std::size_t feature : features) {
    names += markup("{}{}", names.text.empty() ? "" : ", ", feature_name(oracle, feature));
  }
  return names;
}

Markup value_chip(const Oracle& oracle, RowView row, std::size_t feature) {
  return markup(R"(<span class="chip">{} <small>{}</small></span>)", feature_name(oracle, feature),
                isolated(report::Readable(oracle).value(row, feature)));
}

Markup condition_text(const Oracle& oracle, const Condition& condition, const std::string& text) {
  const std::string& name = oracle.features()[condition.feature].name;
  const std::string spelled = name_text(name) + ' ';
  // Only a number and a comparison can come before the name.
  const std::size_t start = text.starts_with(spelled) ? 0 : text.find(' ', text.find(' ') + 1) + 1;
  const std::size_t size = spelled.size() - 1;
  return markup("<code>{}<b>{}</b>{}</code>", text.substr(0, start),
                isolated(text.substr(start, size)), text.substr(start + size));
}

}  // namespace bbxp::page
