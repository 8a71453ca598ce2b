#include "page/curve.hpp"

#include <algorithm>
#include <ranges>

#include "notation/wording.hpp"
#include "page/axis.hpp"

namespace bbxp::page {
namespace {

using Steps = std::span<const TradeoffStep>;

/// Each step has a slot of the same width, and stands in its middle.
double step_percent(Steps steps, std::size_t step) {
  return 100 * (static_cast<double>(step) + 0.5) / static_cast<double>(steps.size());
}

Markup envelope(Steps steps, const Axis& axis, double RangeEnd::*number, std::string_view style) {
  std::string points;
  const auto add = [&](std::size_t step, const RangeEnd& end) {
    points +=
        fmt::format("{:.2f},{:.2f} ", step_percent(steps, step), 100 - axis.percent(end.*number));
  };
  for (std::size_t step = 0; step < steps.size(); ++step) add(step, steps[step].range.max);
  for (std::size_t step = steps.size(); step-- > 0;) add(step, steps[step].range.min);
  return markup(R"(<polygon class="{}" points="{}"/>)", style, points);
}

/// Where the slider starts: at the first step that meets the goal, if that keeps few features.
std::size_t telling_step(Steps steps, const std::optional<Interval>& goal) {
  constexpr std::size_t few = 16;
  for (std::size_t step = 1; goal && step < std::min(steps.size(), few); ++step) {
    const Range& range = steps[step].range;
    if (goal->contains(range.min.bound) && goal->contains(range.max.bound)) return step;
  }
  return std::min<std::size_t>(3, steps.size() - 1);
}

Markup plot(const Tradeoff& tradeoff, const std::optional<Interval>& goal, bool is_exact) {
  const Steps steps = tradeoff.steps;
  Extent extent;
  for (const TradeoffStep& step : steps) {
    extent.add(step.range.min.bound);
    extent.add(step.range.max.bound);
  }
  const Axis axis(extent);
  const auto height = [&](double value) { return 100 - axis.percent(value); };

  Markup parts;
  std::size_t widest_label = 0;
  for (const Axis::Tick& tick : axis.ticks()) {
    widest_label = std::max(widest_label, tick.label.size());
    parts += markup(R"(<svg y="{:.2f}%"><line class="grid" x2="100%"/>)"
                    R"(<text class="level" x="-8" y="4">{}</text></svg>)",
                    100 - tick.percent, tick.label);
  }
  if (goal) {
    parts += markup(R"(<rect class="goal" width="100%" y="{:.2f}%" height="{:.2f}%"/>)",
                    height(goal->hi), height(goal->lo) - height(goal->hi));
    for (const double end : {height(goal->lo), height(goal->hi)}) {
      if (end > 0 && end < 100)
        parts += markup(R"(<line class="goal" x2="100%" y1="{0:.2f}%" y2="{0:.2f}%"/>)", end);
    }
  }
  parts += markup(R"(<svg viewBox="0 0 100 100" preserveAspectRatio="none">{}{}</svg>)",
                  is_exact ? Markup{} : envelope(steps, axis, &RangeEnd::bound, "bounded"),
                  envelope(steps, axis, &RangeEnd::value, "reached"));
  parts += markup(R"(<line class="level" x2="100%" y1="{0:.2f}%" y2="{0:.2f}%"/>)",
                  height(tradeoff.prediction));
  std::size_t stride = 1;
  for (int turn = 0; steps.size() > 13 * stride; ++turn)
    stride = turn % 3 == 1 ? stride * 5 / 2 : stride * 2;
  for (std::size_t step = 0; step < steps.size(); ++step) {
    const Range& range = steps[step].range;
    parts +=
        markup(R"(<line class="step" x1="{0:.2f}%" x2="{0:.2f}%" y1="{1:.2f}%" y2="{2:.2f}%"/>)",
               step_percent(steps, step), height(range.min.bound), height(range.max.bound));
    if (step % stride != 0) continue;
    parts +=
        markup(R"(<text x="{:.2f}%" y="100%" dy="16">{}</text>)", step_percent(steps, step), step);
  }
  return markup(
      R"(<div class="plot" style="--label: {}ch; --steps: {}">)"
      R"(<svg aria-hidden="true">{}</svg>)"
      R"(<label><input type="range" max="{}" value="{}" hidden>Features kept</label></div>)",
      widest_label, steps.size(), parts, steps.size() - 1, telling_step(steps, goal));
}

/// The script reads the slider's words from these lines.
Markup step_lines(const Oracle& oracle, RowView row, const Tradeoff& tradeoff, bool is_exact) {
  Markup lines;
  std::span<const std::size_t> before;
  for (const TradeoffStep& step : tradeoff.steps) {
    const bool adds = std::ranges::mismatch(before, step.features).in1 == before.end();
    Markup chips;
    for (const std::size_t feature : step.features | std::views::drop(adds ? before.size() : 0)) {
      chips += value_chip(oracle, row, feature);
    }
    before = step.features;
    const auto& [min, max] = std::tie(step.range.min, step.range.max);
    const report::Digits digits{min.bound, tradeoff.prediction, max.bound};
    const Markup reached =
        step.range.exact ? Markup{"both ends"}
                         : markup("{} to {}", digits.nearest(min.value), digits.nearest(max.value));
    lines += markup("<tr{}><td>{}</td><td>{}{}</td><td>{}</td>{}</tr>\n",
                    Markup{adds ? "" : " class=\"anew\""}, step.features.size(),
                    adds ? "" : "instead: ", chips, report::within({min.bound, max.bound}, digits),
                    is_exact ? Markup{} : markup("<td>{}</td>", reached));
  }
  return lines;
}

}  // namespace

Markup curve(const Oracle& oracle, RowView row, const Tradeoff& tradeoff,
             const CurveSubject& subject) {
  const bool is_exact = std::ranges::all_of(tradeoff.steps, [](auto& s) { return s.range.exact; });
  Markup legend = markup(R"(<span class="key reached">{}</span>)",
                         is_exact ? "Guaranteed range" : "Reached by rows");
  if (!is_exact) legend += markup(R"(<span class="key bounded">Proven bounds</span>)");
  legend += markup(R"(<span class="key level">This row</span>)");
  if (subject.goal) legend += markup(R"(<span class="key goal">{}</span>)", subject.goal_name);

  const Markup head = markup("<th>Kept</th><th>Adds</th><th>The {} is</th>{}", subject.quantity,
                             Markup{is_exact ? "" : "<th>Rows reach</th>"});
  return markup(R"(<div class="tradeoff"><p class="legend" aria-hidden="true">{}</p>{}
<div class="readout" hidden><p><span></span> the {} is <b></b>.</p><div class="chips"></div></div>
<details open><summary>All steps</summary>{}</details></div>
)",
                legend, plot(tradeoff, subject.goal, is_exact), subject.quantity,
                table("Steps", head, step_lines(oracle, row, tradeoff, is_exact)));
}

}  // namespace bbxp::page
