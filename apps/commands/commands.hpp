#pragma once

#include <array>
#include <functional>

#include "request/flags.hpp"
#include "terminal/console.hpp"

namespace bbxp::cli {

using Action = std::function<Status(const Options& options, Console& console)>;

struct Command {
  const char* name;
  const char* purpose;
  const char* example;  ///< Its arguments, for the help.
  Action run;           ///< It owns whatever the command's own flags write into.
};

/// Adds the command's flags.
using DeclareCommand = Command(Flags& flags);

DeclareCommand info_command;
DeclareCommand predict_command;
DeclareCommand explain_command;
DeclareCommand counterfactual_command;
DeclareCommand tradeoff_command;
DeclareCommand explore_command;
DeclareCommand range_command;
DeclareCommand check_command;
DeclareCommand verify_command;
DeclareCommand domain_command;
DeclareCommand fit_command;
DeclareCommand export_command;

/// In the order of the help.
inline constexpr std::array all_commands{info_command,           predict_command,  explain_command,
                                         counterfactual_command, tradeoff_command, explore_command,
                                         range_command,          check_command,    verify_command,
                                         domain_command,         fit_command,      export_command};

}  // namespace bbxp::cli
