#pragma once

// The flags, in the groups that commands share.

#include <CLI/App.hpp>
#include <functional>
#include <string>
#include <vector>

#include "flag_values.hpp"
#include "options.hpp"
#include "text/numbers.hpp"
#include "text/quoting.hpp"

namespace bbxp::cli {

/// Declares the flags of one command. Each writes into the options when it is parsed.
class Flags {
 public:
  using Text = const std::string&;

  Flags(CLI::App& command, Options& options) : command_(command), options_(options) {}

  CLI::Option* value(Text name, Text placeholder, Text help,
                     const std::function<void(Text)>& read) {
    const auto read_each = [name, read](const CLI::results_t& texts) {
      try {
        for (Text text : texts) read(text);
      } catch (const Error& error) {
        Problem problem = error.problem();
        problem.place = name;
        throw Error(problem);
      }
      return true;
    };
    CLI::Option* option = command_.add_option(name, read_each, help)->type_name(placeholder);
    return name.starts_with('-') ? option->group(group_) : option;
  }

  Flags& model() {
    value("MODEL", "", "An XGBoost, LightGBM, CatBoost, ONNX or bbxp model",
          [&o = options_](Text text) { o.model_file = text; })
        ->required();
    return *this;
  }

  Flags& table(Text name, bool required) {
    value(name, "", "A CSV file, or - for standard input", [&o = options_](Text text) {
      o.rows_file = text;
    })->required(required);
    group_ = "Rows";
    by_position();
    flag("--no-header", options_.no_header, "The file has no header");
    return *this;
  }

  Flags& by_position() {
    flag("--by-position", options_.by_position, "Match columns to features in order, not by name");
    return *this;
  }

  Flags& rows(bool required) {
    table("ROWS", required);
    if (!required) command_.get_option("--names")->excludes("ROWS");
    repeatable(value("--row", "0,3,5-9", "Only these data rows, counted from 0",
                     [&o = options_](Text text) { add_rows(text, o.rows); }));
    value("--id", "COLUMN", "Carry this column into each result",
          [&o = options_](Text text) { o.id_column = text; });
    return *this;
  }

  Flags& term() {
    group_ = "Conditions";
    list("--where", "COND", "Such as \"age > 40\" or \"status in {a, b}\"", options_.where);
    value("--names", "FILE", "A table whose header names the features, if the model does not",
          [&o = options_](Text text) { o.names_file = text; });
    return *this;
  }

  Flags& term_from_row() {
    CLI::Option* keep = list("--keep", "FEATURE", "Hold this feature as in the row", options_.keep);
    list("--free", "FEATURE", "Hold all but this feature as in the row", options_.free)
        ->excludes(keep);
    return *this;
  }

  Flags& interval() {
    group_ = "Where the prediction is to stay";
    TargetOptions& target = options_.target;
    const auto narrow = [&target](double Interval::*end, Text text) {
      Interval& interval = target.interval ? *target.interval : target.interval.emplace();
      interval.*end = read_number(text);
      if (interval.lo > interval.hi)
        throw Error("it is below --at-least, so the interval is empty");
    };
    one_of({value("--interval", "LO,HI", "From LO to HI, both included",
                  [&target](Text text) { target.interval = read_interval(text); })});
    one_of({value("--at-least", "X", "At X or above",
                  [narrow](Text text) { narrow(&Interval::lo, text); }),
            value("--at-most", "X", "At X or below",
                  [narrow](Text text) { narrow(&Interval::hi, text); })});
    return *this;
  }

  Flags& interval_from_row() {
    TargetOptions& target = options_.target;
    one_of({value("--tolerance", "D|P%", "The row's prediction, give or take D, or P% of it",
                  [&target](Text text) { target.tolerance = read_tolerance(text); })});
    one_of(
        {repeatable(value("--cutoff", "X", "The row's side of X; repeat it for bands",
                          [&target](Text text) { target.cutoffs.push_back(read_number(text)); }))});
    one_of({value("--radius", "R", "The row's margin, give or take R% of the trees' spread",
                  [&target](Text text) { target.radius = read_tolerance(text).amount; })});
    return *this;
  }

  Flags& class_label() {
    one_of({value("--class", "LABEL", "In this class",
                  [&o = options_](Text text) { o.target.label = text; })});
    return *this;
  }

  Flags& lp_file() {
    one_of({choice<End>("--end", {{"min", End::min}, {"max", End::max}},
                        "Ask for this end of the range instead", options_.end)});
    group_ = "The LP file";
    using Formulation = LpOptions::Formulation;
    choice<Formulation>("--milp", {{"paper", Formulation::paper}, {"split", Formulation::split}},
                        "The formulation (default: split)", options_.lp.formulation);
    value("--epsilon", "E", "How far outside the interval a check looks (default: 1e-4)",
          [&o = options_](Text text) { o.lp.epsilon = read_non_negative(text); })
        ->excludes("--end");
    return out_file();
  }

  Flags& out_file() {
    value("-o,--out", "FILE", "Write this file, not standard output",
          [&o = options_](Text text) { o.out_file = text; });
    return *this;
  }

  Flags& loading() {
    group_ = "The model";
    using Trees = LoadOptions::Trees;
    choice<Trees>("--trees", {{"all", Trees::all}, {"best", Trees::best}},
                  "Which trees count after early stopping", options_.load.trees);
    flag("--codes", options_.load.codes, "Categories are the trees' codes, not labels");
    return *this;
  }

  Flags& missing() {
    value("--missing", "V", "This number also means missing",
          [&o = options_](Text text) { o.usage.missing = read_number(text); });
    return *this;
  }

  Flags& usage() {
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

  Flags& format() {
    group_ = "Running";
    using report::Format;
    choice<Format>("--format",
                   {{"text", Format::text}, {"json", Format::json}, {"csv", Format::csv}},
                   "JSON is one object a line (default: text)", options_.format);
    return *this;
  }

  Flags& threads() {
    value("--threads", "N", "Default: all cores", [&o = options_](Text text) {
      constexpr std::uint64_t most = 1024;
      if (read_count(text) > most) throw Error(cite(text) + " passes the limit of 1024 threads");
      o.query.threads = read_count(text);
    });
    return *this;
  }

  Flags& limits() {
    QueryOptions& query = options_.query;
    value("--time-limit", "S", "Seconds for each answer; 0 for no limit (default: 60)",
          [&query](Text text) {
            query.time_limit = std::chrono::duration<double>(read_non_negative(text));
          });
    value("--work-limit", "N", "The same in search nodes; repeatable on one thread",
          [&query](Text text) { query.work_limit = read_count(text); });
    return *this;
  }

  Flags& order() {
    using Order = QueryOptions::Order;
    choice<Order>("--order", {{"auto", Order::automatic}, {"input", Order::input}},
                  "The order in which to try dropping features", options_.query.order);
    return *this;
  }

  Flags& expect() {
    value("--expect", "COLUMN", "Compare with your own scores in this column",
          [&o = options_](Text text) { o.expect_column = text; });
    return *this;
  }

 private:
  void flag(Text name, bool& is_set, Text help) {
    command_
        .add_flag_callback(
            name, [&is_set] { is_set = true; }, help)
        ->group(group_);
  }

  static CLI::Option* repeatable(CLI::Option* option) { return option->take_all(); }

  CLI::Option* list(Text name, Text placeholder, Text help, std::vector<std::string>& texts) {
    return repeatable(value(name, placeholder, help + "; repeatable",
                            [&texts](Text text) { texts.push_back(text); }));
  }

  template <class Value, class Field>
  CLI::Option* choice(Text name, const std::vector<std::pair<std::string, Value>>& choices,
                      Text help, Field& field) {
    std::string words;
    for (const auto& choice : choices) words += (words.empty() ? "" : "|") + choice.first;
    return value(name, words, help, [choices, words, &field](Text text) {
      for (const auto& [word, meaning] : choices) {
        if (word != text) continue;
        field = meaning;
        return;
      }
      throw Error(cite(text) + " is not one of " + words);
    });
  }

  /// These flags go together, and with none of those from another call.
  void one_of(const std::vector<CLI::Option*>& form) {
    for (CLI::Option* option : form) {
      for (CLI::Option* rival : rivals_) option->excludes(rival);
    }
    rivals_.insert(rivals_.end(), form.begin(), form.end());
  }

  CLI::App& command_;
  Options& options_;
  std::string group_;
  std::vector<CLI::Option*> rivals_;
};

}  // namespace bbxp::cli
