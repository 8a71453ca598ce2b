#include "command_line.hpp"

#include <fmt/format.h>

#include <CLI/CLI.hpp>
#include <map>
#include <memory>

#include "notation/layout.hpp"
#include "request/flags.hpp"
#include "text/names.hpp"

namespace bbxp::cli {
namespace {

/// Leaves out double blank lines, and the lists of flags that exclude each other.
class BriefHelp : public CLI::Formatter {
 public:
  BriefHelp() {
    column_width(28);
    label("SUBCOMMAND", "COMMAND");
  }

  std::string make_help(const CLI::App* app, std::string name,
                        CLI::AppFormatMode mode) const override {
    std::string text = Formatter::make_help(app, std::move(name), mode);
    for (std::size_t at = 0; (at = text.find("\n\n\n")) != std::string::npos;) text.erase(at, 1);
    return text;
  }

  std::string make_option_opts(const CLI::Option* option) const override {
    return option->get_type_name().empty() ? "" : ' ' + option->get_type_name();
  }
};

void add_flag(CLI::App& command, const Flag& flag) {
  const auto read_each = [name = flag.name, read = flag.read](const CLI::results_t& texts) {
    try {
      for (const std::string& text : texts) read(text);
    } catch (const Error& error) {
      Problem problem = error.problem();
      problem.place = name;
      throw Error(problem);
    }
    return true;
  };
  CLI::Option* const option =
      flag.value == Flag::Value::none
          ? command.add_flag_callback(
                flag.name, [read = flag.read] { read({}); }, flag.help)
          : command.add_option(flag.name, read_each, flag.help)->type_name(flag.placeholder);
  if (flag.name.starts_with('-')) option->group(flag.group);
  if (flag.value == Flag::Value::optional) option->expected(0, 1);
  if (flag.repeatable) option->take_all();
  option->required(flag.required);
}

using Actions = std::map<const CLI::App*, Action>;

Actions declare_commands(CLI::App& app, Options& options) {
  Actions actions;
  for (DeclareCommand* const declare : all_commands) {
    Flags flags(options);
    const Command command = declare(flags);
    CLI::App* const parser = app.add_subcommand(command.name, command.purpose);
    parser->group("Commands")
        ->footer(fmt::format("Example:\n  bbxp {} {}", command.name, command.example));
    for (const Flag& flag : flags.all()) add_flag(*parser, flag);
    for (const Flag& flag : flags.all()) {
      for (const std::string& other : flag.excluded)
        parser->get_option(flag.name.substr(0, flag.name.find(',')))->excludes(other);
    }
    actions[parser] = command.run;
  }
  return actions;
}

void refuse_flag(const CLI::App& app, const CLI::App& command, const std::string& flag) {
  std::vector<std::string> takers;
  for (const CLI::App* other : app.get_subcommands({})) {
    if (other->get_option_no_throw(flag)) takers.push_back(other->get_name());
  }
  if (!takers.empty()) {
    throw Error(fmt::format("{} does not apply to {}", flag, command.get_name()),
                fmt::format("It is for {}.", report::listed(takers)));
  }
  std::vector<std::string> flags;
  for (const CLI::Option* option : command.get_options()) {
    if (option->nonpositional()) flags.push_back(option->get_name());
  }
  throw Error(fmt::format("{} has no flag {}", command.get_name(), cite(flag)),
              suggest_nearest(flag, flags));
}

/// A word that nothing took is the cause of whatever else the parser found wrong.
void refuse_leftovers(const CLI::App& app) {
  std::vector<std::string> names;
  for (const CLI::App* command : app.get_subcommands({})) names.push_back(command->get_name());
  for (const std::string& word : app.remaining()) {
    if (word == "--") continue;
    for (const CLI::App* command : app.get_subcommands({})) {
      if ((word != "effects" && word != "rules") || !command->get_option_no_throw("--" + word))
        continue;
      throw Error(cite(word) + " is not a command",
                  fmt::format("Use bbxp {} MODEL --{}.", command->get_name(), word));
    }
    throw Error(
        cite(word) + " is not a command",
        fmt::format("Start with one of these: {}. See bbxp --help.", fmt::join(names, ", ")));
  }
  for (const CLI::App* command : app.get_subcommands()) {
    std::vector<std::string> words = command->remaining();
    std::erase(words, "--");
    for (const std::string& word : words) {
      if (word.starts_with('-') && word != "-")
        refuse_flag(app, *command, word.substr(0, word.find('=')));
    }
    if (words.empty()) continue;
    if (words.front().ends_with(".csv") && !command->get_option_no_throw("--no-header")) {
      refuse_flag(app, *command, "ROWS");
    }
    throw Error(fmt::format("{} did not expect {}", command->get_name(), cite(words.front())),
                "A flag takes one value: put quotes around one with spaces, and repeat the flag "
                "for another.");
  }
}

/// In plainer words than the parser's own.
Error usage_error(const CLI::App& app, const CLI::ParseError& error) {
  const std::vector<CLI::App*> chosen = app.get_subcommands();
  if (chosen.empty()) return Error(error.what(), "See bbxp --help.");
  if (dynamic_cast<const CLI::ExcludesError*>(&error))
    return Error(error.what(), "Give only one of the two.");
  const std::string see_help = fmt::format("See bbxp {} --help.", chosen.front()->get_name());
  const std::string_view message = error.what();
  for (const CLI::Option* option : chosen.front()->get_options()) {
    const std::string name = option->get_name();
    if (!dynamic_cast<const CLI::ArgumentMismatch*>(&error) || !message.starts_with(name + ':'))
      continue;
    if (option->count() > 1) return Error(name + " is given more than once", "Keep one.");
    return Error(fmt::format("{} needs a value: {}", name, option->get_type_name()), see_help);
  }
  return Error(error.what(), see_help);
}

}  // namespace

Request read_command_line(int argc, const char* const* argv) {
  Request request;
  CLI::App app("Explains the predictions of tree ensembles, with proof.", "bbxp");
  app.formatter(std::make_shared<BriefHelp>());
  app.set_version_flag("--version", "bbxp " BBXP_VERSION);
  app.require_subcommand(0, 1);
  const Actions actions = declare_commands(app, request.options);
  app.footer("See bbxp COMMAND --help for a command's flags and an example.");
  try {
    app.parse(argc, argv);
  } catch (const CLI::CallForHelp&) {
    return {.reply = app.help()};
  } catch (const CLI::CallForVersion& version) {
    return {.reply = std::string(version.what()) + '\n'};
  } catch (const CLI::ParseError& error) {
    refuse_leftovers(app);
    throw usage_error(app, error);
  }
  if (app.get_subcommands().empty()) {
    throw Error("a command is needed, such as explain", "See bbxp --help.");
  }
  request.action = actions.at(app.get_subcommands().front());
  return request;
}

}  // namespace bbxp::cli
