#pragma once

#include <cstdint>
#include <deque>
#include <functional>
#include <string>
#include <utility>
#include <vector>

#include "bbxp/tradeoff.hpp"
#include "request/options.hpp"
#include "text/quoting.hpp"

namespace bbxp::request {

/// A flag or, if its name starts with no dash, a positional argument.
struct Flag {
  /// `read` gets empty text for a value that is left out.
  enum class Value : std::uint8_t { needed, optional, none };

  std::string name;
  std::string placeholder;
  std::string help;
  std::string group;
  std::function<void(const std::string&)> read;
  Value value = Value::needed;
  bool required = false;
  bool repeatable = false;
  std::vector<std::string> excluded{};

  Flag& excludes(const std::string& other) {
    excluded.push_back(other);
    return *this;
  }
};

/// The flags of one command.
class Flags {
 public:
  using Text = const std::string&;

  explicit Flags(Options& options) : options_(options) {}

  [[nodiscard]] const std::deque<Flag>& all() const { return flags_; }
  Flag& named(Text name);

  /// The heading in the help, for the flags that follow.
  Flags& group(Text heading);
  Flag& value(Text name, Text placeholder, Text help, std::function<void(Text)> read);
  Flag& flag(Text name, bool& is_set, Text help);
  Flag& list(Text name, Text placeholder, Text help, std::vector<std::string>& texts);

  template <class Value, class Field>
  Flag& choice(Text name, const std::vector<std::pair<std::string, Value>>& choices, Text help,
               Field& field) {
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

  /// These flags give a target together, and go with none of those that give it another way.
  void target_form(const std::vector<std::string>& names);

  // The flags that commands share. They write into the Options.
  Flags& model();
  Flags& table(Text name, bool required);
  Flags& by_position();
  Flags& rows(bool required);
  Flags& term();
  Flags& term_from_row();
  Flags& interval();
  Flags& interval_from_row();
  Flags& class_label();
  Flags& lp_file();
  Flags& out_file();
  Flags& loading();
  Flags& missing();
  Flags& usage();
  Flags& format();
  Flags& threads();
  Flags& limits();
  Flags& certificate();
  Flags& order();
  Flags& tradeoff(TradeoffOptions& wanted);
  Flags& expect();

 private:
  Options& options_;
  std::deque<Flag> flags_;
  std::string group_ = "Options";
  std::vector<std::string> target_flags_;
};

}  // namespace bbxp::request
