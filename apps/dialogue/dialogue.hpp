#pragma once

#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "bbxp/certificate.hpp"
#include "report/explore.hpp"
#include "run/inputs.hpp"

namespace bbxp::cli {

/// The commands of `bbxp explore`, and the steps taken so far. It neither reads nor prints.
class Dialogue {
 public:
  /// Unless the options give conditions, it starts from an explanation of the subject's row.
  Dialogue(const Oracle& oracle, const report::Subject& subject, const Options& options,
           QueryOptions query);

  /// Throws Error, and then nothing has changed.
  report::Entry obey(std::string_view line, const QueryOptions& query);
  /// What the last answer claims.
  [[nodiscard]] const std::vector<Claim>& claims() const { return claims_; }
  [[nodiscard]] bool is_over() const { return is_over_; }
  /// For LineEditor.
  [[nodiscard]] std::vector<std::string> suggestions(std::string_view typed) const;

 private:
  using Text = std::string_view;
  using Entry = report::Entry;

  struct Verb {
    Text name;
    Text argument;
    Text help;
    Entry (Dialogue::*act)(Text argument);
  };
  static std::span<const Verb> verbs();

  Entry show(Text);
  Entry drop(Text name);
  Entry restore(Text name);
  Entry widen(Text argument);
  Entry narrow(Text argument);
  Entry set(Text condition);
  Entry retarget(Text value);
  Entry explain(Text);
  Entry range(Text);
  Entry witness(Text);
  Entry cheapest(Text);
  Entry undo(Text);
  Entry save(Text name);
  Entry help(Text);
  Entry quit(Text);

  [[nodiscard]] const report::Position& now() const { return steps_.back(); }
  [[nodiscard]] Term term_without(std::size_t feature) const;
  [[nodiscard]] report::Position explained(const Goal& goal) const;
  void claim(const Assessment& assessment, bool minimal = false);
  Entry step_to(const Term& term);
  Entry step_to(report::Position next);

  const Oracle& oracle_;
  const report::Subject& subject_;
  const Options& options_;
  report::DialogueWriter writer_;
  std::vector<report::Position> steps_;
  bool is_over_ = false;

  // Of the command that is being obeyed.
  std::string line_;
  Text verb_;
  QueryOptions query_;
  std::vector<Claim> claims_;
};

}  // namespace bbxp::cli
