#pragma once

// What a user asks for, in the command's flags or in Python's keywords.

#include <cstddef>
#include <optional>
#include <string>
#include <vector>

#include "bbxp/milp.hpp"
#include "bbxp/model_file.hpp"
#include "bbxp/queries.hpp"
#include "notation/subject.hpp"

namespace bbxp::request {

struct RowSpan {
  std::size_t first = 0;
  std::size_t last = 0;
};

struct Tolerance {
  double amount = 0;
  bool is_percent = false;
};

/// At most one of these is set.
struct TargetOptions {
  std::optional<Interval> interval{};
  std::optional<Tolerance> tolerance{};
  std::vector<double> cutoffs{};
  std::optional<double> radius{};
  std::optional<std::string> label{};

  [[nodiscard]] bool needs_row() const { return tolerance || !cutoffs.empty() || radius; }
  [[nodiscard]] bool empty() const { return !interval && !needs_row() && !label; }
};

struct Options {
  std::string model_file{};
  LoadOptions load{};
  Usage usage{};
  std::optional<std::string> offset_column{};
  std::optional<std::string> domain_file{};
  std::optional<std::size_t> output{};
  bool margin = false;

  std::optional<std::string> rows_file{};
  std::vector<RowSpan> rows{};  ///< Rising and disjoint. Empty for all.
  std::optional<std::string> names_file{};
  std::optional<std::string> id_column{};
  std::optional<std::string> expect_column{};
  bool by_position = false;
  bool no_header = false;

  TargetOptions target{};
  std::vector<std::string> where{};
  std::vector<std::string> keep{};
  std::vector<std::string> free{};
  QueryOptions query{.time_limit = std::chrono::seconds(60)};

  LpOptions lp{};
  std::optional<End> end{};
  std::optional<std::string> out_file{};
  std::optional<std::string> certificate_file{};
  report::Format format = report::Format::text;
};

}  // namespace bbxp::request
