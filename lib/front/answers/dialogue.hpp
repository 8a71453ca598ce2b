#pragma once

#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "bbxp/certificate.hpp"
#include "report/explore.hpp"
#include "request/run.hpp"
#include "request/targets.hpp"

namespace bbxp::front {

/// The commands of explore, and the steps taken so far. It neither reads nor prints.
class Dialogue {
 public:
  /// Takes the run's only row. Unless the request gives conditions, begin() explains it.
  explicit Dialogue(Run& run);
  void begin(const QueryOptions& query);

  /// Throws Error, and then nothing has changed. A line that asks nothing gets an empty answer.
  Answer obey(std::string_view line, const QueryOptions& query);
  /// What the last answer claims.
  [[nodiscard]] const std::vector<Claim>& claims() const { return claims_; }
  [[nodiscard]] const Oracle& oracle() const { return oracle_; }
  [[nodiscard]] bool is_over() const { return is_over_; }
  /// The lines that a line editor may complete this to.
  [[nodiscard]] std::vector<std::string> suggestions(std::string_view typed) const;

 private:
  using Text = std::string_view;

  struct Verb {
    Text name;
    Text argument;
    Text help;
    Answer (Dialogue::*act)(Text argument);
  };
  static std::span<const Verb> verbs();

  Answer show(Text);
  Answer drop(Text name);
  Answer restore(Text name);
  Answer widen(Text argument);
  Answer narrow(Text argument);
  Answer set(Text condition);
  Answer retarget(Text value);
  Answer explain(Text);
  Answer range(Text);
  Answer witness(Text);
  Answer cheapest(Text);
  Answer undo(Text);
  Answer save(Text name);
  Answer help(Text);
  Answer quit(Text);

  [[nodiscard]] const report::Position& now() const { return steps_.back(); }
  [[nodiscard]] Term term_without(std::size_t feature) const;
  [[nodiscard]] report::Position explained(const RowTarget& goal) const;
  void claim(const Assessment& assessment, bool minimal = false);
  /// `write` gets the writer of a format, the command and the present position.
  template <class Write>
  Answer answer_with(Write write) const;
  /// As text it says only this, and otherwise all that show does.
  [[nodiscard]] Answer remark(std::string text) const;
  [[nodiscard]] Answer change_from(const Term& before) const;
  Answer step_to(const Term& term);
  Answer step_to(report::Position next);

  Request request_;
  SharedCase about_;
  const Oracle& oracle_;
  RowView row_;
  std::vector<report::Position> steps_;
  bool is_over_ = false;

  // Of the command that is being obeyed.
  std::string line_;
  Text verb_;
  QueryOptions query_;
  std::vector<Claim> claims_;
};

}  // namespace bbxp::front
