#pragma once

// From a table to a model: one CART tree, or gradient boosting.

#include <atomic>
#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <functional>
#include <iosfwd>
#include <optional>
#include <string>
#include <vector>

#include "bbxp/error.hpp"
#include "bbxp/model.hpp"

namespace bbxp {

struct DataColumn {
  Feature feature{};             ///< A categorical one needs its labels.
  std::vector<double> values{};  ///< NaN if missing, and the label's position for a category.
};

/// Columns of one length. A numerical target asks for a regression, and any other for classes.
struct Dataset {
  std::vector<DataColumn> columns{};
  DataColumn target{};  ///< fit() skips the rows where it is missing.
  /// A number that the model is to read as missing too. No feature may hold it, even as a code.
  std::optional<double> missing{};
};

/// Columns are given by name, or by number from 1. What is not said here is inferred.
struct DatasetOptions {
  enum class Task : std::uint8_t { automatic, regression, classification };

  std::string target{};
  Task task = Task::automatic;
  std::vector<std::string> ignore{};
  std::vector<std::string> numerical{};
  std::vector<std::string> categorical{};
  std::vector<std::string> boolean{};
  bool no_header = false;
  std::optional<double> missing{};  ///< A number that also means missing.
  NoticeHandler notice{};
};

/// Reads a CSV file. Throws Error at the first bad row.
Dataset read_dataset(const std::filesystem::path& file, const DatasetOptions& options);
/// `name` stands for the stream in messages.
Dataset read_dataset(std::istream& stream, std::string name, const DatasetOptions& options);

struct FitOptions {
  enum class Learner : std::uint8_t { boosting, tree };
  /// `automatic` is squared error for a regression, and Gini for classes.
  enum class Criterion : std::uint8_t { automatic, squared_error, gini, entropy };

  Learner learner = Learner::boosting;
  std::optional<std::size_t> max_depth{};
  std::size_t min_split = 2;  ///< Rows.
  /// Rows. By default 1 for a tree; for boosting 20, or a tenth of the rows if that is less.
  std::optional<std::size_t> min_leaf{};
  double min_improvement = 0;  ///< Of a split, in the mean impurity over all rows.

  // For a tree.
  Criterion criterion = Criterion::automatic;
  double alpha = 0;       ///< The cost of a leaf in pruning.
  std::size_t folds = 0;  ///< If not 0, cross-validation chooses alpha.
  bool pruning_path = false;
  std::size_t surrogates = 0;  ///< For each split. They need max_depth.

  // For boosting.
  std::size_t rounds = 100;
  double learning_rate = 0.1;
  std::size_t max_leaves = 31;
  double subsample = 1;            ///< The share of the rows that each round draws.
  std::size_t early_stopping = 0;  ///< If not 0, stop after so many rounds with no gain
  double validation = 0.1;         ///< on this share of the rows.

  double holdout = 0.2;  ///< The share of the rows on which a fit to the others is scored.
  bool refit = true;     ///< After that, fit to all the rows.
  std::uint64_t seed = 0;
  unsigned threads = 0;  ///< Zero for all cores. The model does not depend on it.
  const std::atomic<bool>* cancel = nullptr;  ///< Once it is set, fit() throws Error.
  /// Called now and then with the share of the work that is done, never from two threads at once.
  std::function<void(double)> progress{};
  NoticeHandler notice{};
};

struct FitScore {
  std::size_t rows = 0;
  double error = 0;  ///< The mean squared error, or the share of rows in the wrong class.
  std::optional<double> r_squared{};  ///< For a regression whose target varies in these rows.
};

/// The tree that is best from this alpha up to the next step's.
struct PruningStep {
  double alpha = 0;
  std::size_t leaves = 0;
  double impurity = 0;               ///< R(T).
  std::optional<double> cv_error{};  ///< As in FitScore.
};

struct Fit {
  Model model;
  FitScore training{};
  std::optional<FitScore> held_out{};
  std::vector<std::size_t> held_out_rows{};
  std::vector<double> importances{};  ///< Each feature's share of what the splits gain.
  double alpha = 0;                   ///< As given, or as chosen.
  std::vector<PruningStep> pruning_path{};
};

Fit fit(const Dataset& data, const FitOptions& options = {});

}  // namespace bbxp
