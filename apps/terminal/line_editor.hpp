#pragma once

#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace bbxp::cli {

/// Reads lines from a terminal, with editing, history and completion. Prompts go to standard error.
class LineEditor {
 public:
  /// Whole lines that a user may be typing. Tab picks those that begin with the text so far.
  using Suggest = std::function<std::vector<std::string>(std::string_view typed)>;

  explicit LineEditor(Suggest suggest);
  ~LineEditor();

  /// Nothing at Ctrl-D. A signal that has a handler without SA_RESTART gives an empty line.
  std::optional<std::string> read();

 private:
  class State;
  std::unique_ptr<State> state_;
};

}  // namespace bbxp::cli
