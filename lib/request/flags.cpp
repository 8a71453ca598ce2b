#include "request/flags.hpp"

#include <algorithm>

#include "request/flag_values.hpp"
#include "text/numbers.hpp"

namespace bbxp::request {

Flag& Flags::value(Text name, Text placeholder, Text help, std::function<void(Text)> read) {
  return flags_.emplace_back(Flag{name, placeholder, help, group_, std::move(read)});
}

Flag& Flags::flag(Text name, bool& is_set, Text help) {
  Flag& added = value(name, "", help, [&is_set](Text) { is_set = true; });
  added.value = Flag::Value::none;
  return added;
}

Flag& Flags::list(Text name, Text placeholder, Text help, std::vector<std::string>& texts) {
  Flag& added = value(name, placeholder, help + "; repeatable",
                      [&texts](Text text) { texts.push_back(text); });
  added.repeatable = true;
  return added;
}

Flags& Flags::group(Text heading) {
  group_ = heading;
  return *this;
}

Flag& Flags::named(Text name) { return *std::ranges::find(flags_, name, &Flag::name); }

void Flags::target_form(const std::vector<std::string>& names) {
  for (Text name : names) {
    for (Text rival : target_flags_) named(name).excludes(rival);
  }
  target_flags_.insert(target_flags_.end(), names.begin(), names.end());
}

Flags& Flags::model() {
  value("MODEL", "", "An XGBoost, LightGBM, CatBoost, ONNX or bbxp model",
        [&o = options_](Text text) { o.model_file = text; })
      .required = true;
  return *this;
}

Flags& Flags::table(Text name, bool required) {
  value(name, "", "A CSV file, or - for standard input", [&o = options_](Text text) {
    o.rows_file = text;
  }).required = required;
  group("Rows");
  by_position();
  flag("--no-header", options_.no_header, "The file has no header");
  return *this;
}

Flags& Flags::by_position() {
  flag("--by-position", options_.by_position, "Match columns to features in order, not by name");
  return *this;
}

Flags& Flags::rows(bool required) {
  table("ROWS", required);
  if (!required) named("--names").excludes("ROWS");
  value("--row", "0,3,5-9", "Only these data rows, counted from 0", [&o = options_](Text text) {
    add_rows(text, o.rows);
  }).repeatable = true;
  value("--id", "COLUMN", "Carry this column into each result",
        [&o = options_](Text text) { o.id_column = text; });
  return *this;
}

Flags& Flags::term() {
  group("Conditions");
  list("--where", "COND", "Such as \"age > 40\" or \"status in {a, b}\"", options_.where);
  value("--names", "FILE", "A table whose header names the features, if the model does not",
        [&o = options_](Text text) { o.names_file = text; });
  return *this;
}

Flags& Flags::term_from_row() {
  list("--keep", "FEATURE", "Hold this feature as in the row", options_.keep);
  list("--free", "FEATURE", "Hold all but this feature as in the row", options_.free)
      .excludes("--keep");
  return *this;
}

Flags& Flags::interval() {
  group("Where the prediction is to stay");
  TargetOptions& target = options_.target;
  const auto narrow = [&target](double Interval::*end, Text text) {
    Interval& interval = target.interval ? *target.interval : target.interval.emplace();
    interval.*end = read_number(text);
    if (interval.lo > interval.hi) throw Error("it is below --at-least, so the interval is empty");
  };
  value("--interval", "LO,HI", "From LO to HI, both included",
        [&target](Text text) { target.interval = read_interval(text); });
  target_form({"--interval"});
  value("--at-least", "X", "At X or above", [narrow](Text text) { narrow(&Interval::lo, text); });
  value("--at-most", "X", "At X or below", [narrow](Text text) { narrow(&Interval::hi, text); });
  target_form({"--at-least", "--at-most"});
  return *this;
}

Flags& Flags::interval_from_row() {
  TargetOptions& target = options_.target;
  value("--tolerance", "D|P%", "The row's prediction, give or take D, or P% of it",
        [&target](Text text) { target.tolerance = read_tolerance(text); });
  target_form({"--tolerance"});
  value("--cutoff", "X", "The row's side of X; repeat it for bands", [&target](Text text) {
    target.cutoffs.push_back(read_number(text));
  }).repeatable = true;
  target_form({"--cutoff"});
  value("--radius", "R", "The row's margin, give or take R% of the trees' spread",
        [&target](Text text) { target.radius = read_tolerance(text).amount; });
  target_form({"--radius"});
  return *this;
}

Flags& Flags::class_label() {
  value("--class", "LABEL", "In this class", [&o = options_](Text text) { o.target.label = text; });
  target_form({"--class"});
  return *this;
}

Flags& Flags::lp_file() {
  choice<End>("--end", {{"min", End::min}, {"max", End::max}},
              "Ask for this end of the range instead", options_.end);
  target_form({"--end"});
  group("The LP file");
  using Formulation = LpOptions::Formulation;
  choice<Formulation>("--milp", {{"paper", Formulation::paper}, {"split", Formulation::split}},
                      "The formulation (default: split)", options_.lp.formulation);
  value("--epsilon", "E", "How far outside the interval a check looks (default: 1e-4)",
        [&o = options_](Text text) { o.lp.epsilon = read_non_negative(text); })
      .excludes("--end");
  return out_file();
}

Flags& Flags::out_file() {
  value("-o,--out", "FILE", "Write this file, not standard output",
        [&o = options_](Text text) { o.out_file = text; });
  return *this;
}

Flags& Flags::loading() {
  group("The model");
  using Trees = LoadOptions::Trees;
  choice<Trees>("--trees", {{"all", Trees::all}, {"best", Trees::best}},
                "Which trees count after early stopping", options_.load.trees);
  flag("--codes", options_.load.codes, "Categories are the trees' codes, not labels");
  list("--labelled", "FEATURE", "It was a pandas category, if LightGBM's file is in doubt",
       options_.load.labelled)
      .excludes("--codes");
  using Dart = LoadOptions::Dart;
  choice<Dart>("--dart", {{"dmatrix", Dart::dmatrix}, {"in-place", Dart::in_place}},
               "Which of XGBoost's ways to round DART's trees", options_.load.dart);
  value("--onnxruntime", "VERSION", "The one that runs the model, where versions disagree",
        [&o = options_](Text text) { o.load.onnxruntime = read_onnxruntime(text); });
  return *this;
}

Flags& Flags::missing() {
  value("--missing", "V", "This number also means missing",
        [&o = options_](Text text) { o.usage.missing = read_number(text); });
  return *this;
}

Flags& Flags::usage() {
  loading().missing();
  Options& o = options_;
  value("--offset", "COLUMN|NUMBER", "The margin that the model was trained on top of",
        [&o](Text text) {
          o.usage.offset = parse_number(text);
          if (!o.usage.offset) o.offset_column = text;
        });
  value("--transform", "T", "After the link: exp, expm1, sigmoid or linear:A,B",
        [&o](Text text) { o.usage.transform = read_transform(text); });
  value("--domain", "FILE", "Assumptions on the inputs, as from bbxp domain",
        [&o](Text text) { o.domain_file = text; });
  value("--output", "K", "Which of several outputs, counted from 0",
        [&o](Text text) { o.output = read_count(text); });
  flag("--margin", o.margin, "Speak of the margin, before the link");
  return *this;
}

Flags& Flags::format() {
  group("Running");
  using report::Format;
  choice<Format>("--format", {{"text", Format::text}, {"json", Format::json}, {"csv", Format::csv}},
                 "JSON is one object a line (default: text)", options_.format);
  return *this;
}

Flags& Flags::threads() {
  value("--threads", "N", "Default: all cores", [&o = options_](Text text) {
    constexpr std::uint64_t most = 1024;
    if (read_count(text) > most) throw Error(cite(text) + " passes the limit of 1024 threads");
    o.query.threads = read_count(text);
  });
  return *this;
}

Flags& Flags::limits() {
  QueryOptions& query = options_.query;
  value("--time-limit", "S", "Seconds for each answer; 0 for no limit (default: 60)",
        [&query](Text text) {
          query.time_limit = std::chrono::duration<double>(read_non_negative(text));
        });
  value("--work-limit", "N", "The same in search nodes; repeatable on one thread",
        [&query](Text text) { query.work_limit = read_count(text); });
  return *this;
}

Flags& Flags::certificate() {
  value("--certificate", "FILE", "Also write a proof of each answer, for bbxp verify",
        [&o = options_](Text text) { o.certificate_file = text; });
  return *this;
}

Flags& Flags::order() {
  using Order = QueryOptions::Order;
  choice<Order>("--order", {{"auto", Order::automatic}, {"input", Order::input}},
                "The order in which to try dropping features", options_.query.order);
  return *this;
}

Flags& Flags::tradeoff(TradeoffOptions& wanted) {
  group("The steps");
  value("--max-features", "N", "Stop at the step that keeps N features",
        [&wanted](Flags::Text text) { wanted.max_features = read_count(text); });
  flag("--best", wanted.best, "Search all sets of each size for the narrowest range");
  return *this;
}

Flags& Flags::expect() {
  value("--expect", "COLUMN", "Compare with your own scores in this column",
        [&o = options_](Text text) { o.expect_column = text; });
  return *this;
}

}  // namespace bbxp::request
