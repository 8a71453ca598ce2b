#pragma once

// Checks certificates. It needs only the library bbxp::checker, which holds no search.

#include <cstddef>
#include <filesystem>
#include <iosfwd>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "bbxp/difference.hpp"
#include "bbxp/domain.hpp"
#include "bbxp/error.hpp"
#include "bbxp/model_file.hpp"
#include "bbxp/term.hpp"

namespace bbxp {

/// A row that is in the domain, and that the claim's term covers.
struct Example {
  Row row{};
  bool in_target = true;
  std::optional<double> prediction{};  ///< Exactly, as Oracle::predict() gives it.
  Row other{};                         ///< For an effect: the row after the change.
};

/// What an answer says, as facts that can be checked.
struct Claim {
  Term term{};
  Target target{};
  /// Every row of the domain that the term covers stays in the target. False claims nothing.
  bool guarantees = false;
  bool minimal = false;  ///< With any condition loosened, some row does not.
  std::vector<Example> examples{};

  // For people, and not checked.
  std::optional<std::size_t> index{};  ///< Of the row in its table.
  std::optional<std::string> id{};
  std::vector<std::string> left_out{};  ///< What the answer says beyond this, such as "smallest".
};

/// What a Comparison compares. In claims about it, its value stands for the prediction.
struct ComparisonSetting {
  Comparison::Kind kind = Comparison::Kind::effect;
  Effect effect{};
  std::optional<Model> second{};  ///< Of two models, with its usage,
  std::string name{};             ///< and what it is called.
  bool ratio = false;
};

/// What a claim assumes.
struct Setting {
  Model model;  ///< With its usage.
  Domain domain{};
  std::optional<std::size_t> output{};
  bool margin = false;
  std::optional<ComparisonSetting> comparison{};
};

struct Finding {
  Setting setting;
  bool starts_setting = false;  ///< Otherwise it is that of the last claim, but for the offset.
  /// The model has no names of its own, and nothing checks those that the certificate gives it.
  bool renamed = false;
  Claim claim{};
  bool verified = false;
  std::string fault{};  ///< Otherwise, the first thing that is not proven.
};

/// Reads a certificate claim by claim, and checks each against the model's own trees.
class Verifier {
 public:
  /// Loads the model with the LoadOptions that the certificate names.
  Verifier(const std::filesystem::path& model, const std::filesystem::path& certificate);
  /// The stream must outlive this.
  Verifier(const Model& model, std::istream& certificate);
  Verifier(Verifier&&) noexcept;
  Verifier& operator=(Verifier&&) noexcept;
  ~Verifier();

  /// How the certificate says that the model was read.
  [[nodiscard]] const LoadOptions& load_options() const;

  /// Gives the second model of claims about two. With several, the certificate picks one by its
  /// name, or else by the last part of that path.
  void add_second(const std::string& name, const Model& model);

  /// Nothing after the last claim. Throws Error where the file is malformed or cut short.
  std::optional<Finding> next();

 private:
  class State;
  std::unique_ptr<State> state_;
};

}  // namespace bbxp
