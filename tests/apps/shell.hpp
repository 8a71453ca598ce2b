#pragma once

// Runs the real command, as a user's shell does.

#include <sys/types.h>

#include <filesystem>
#include <nlohmann/json.hpp>
#include <string>
#include <vector>

#include "support/files.hpp"

namespace bbxp::test {

using Json = nlohmann::json;
using testing::HasSubstr;
using testing::Not;

inline const std::string loan = " examples/loan.json examples/loan.csv ";
inline const std::string diabetes = " examples/diabetes.json examples/diabetes.csv ";

struct Outcome {
  int status = 0;
  std::string out;
  std::string err;
};

std::vector<std::string> lines_of(const std::string& text);
std::vector<Json> objects_in(const std::string& text);
/// One word for the shell.
std::string shell_word(const std::string& text);

/// A scratch folder that holds a copy of examples/, with `bbxp` on the path.
class Shell : public testing::Test {
 protected:
  Shell();
  ~Shell() override;

  [[nodiscard]] std::string read(const std::string& file) const;
  void write(const std::string& file, const std::string& text) const;

  [[nodiscard]] pid_t start(const std::string& script) const;
  [[nodiscard]] Outcome wait_for(pid_t process) const;
  [[nodiscard]] Outcome run(const std::string& script) const { return wait_for(start(script)); }

  /// The standard output of a command that must succeed.
  [[nodiscard]] std::string output(const std::string& script) const;
  /// The one result of a command that must end with this status, given `--format json`.
  [[nodiscard]] Json result(const std::string& script, int status = 0) const;
  /// The message of a command that must print nothing and end with status 2.
  [[nodiscard]] std::string refusal(const std::string& script) const;

  /// Writes hard.json, a model whose range no search can close, and hard.csv, a row of it.
  void write_hard_model() const;

  std::filesystem::path folder;
};

}  // namespace bbxp::test
