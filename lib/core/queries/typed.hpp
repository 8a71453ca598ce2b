#pragma once

// Classes and terms as people type them, in an option or in a file.

#include <cstddef>
#include <optional>
#include <string>
#include <string_view>

#include "bbxp/oracle.hpp"

namespace bbxp {

/// The class with this label, or with the number or truth value that the text stands for.
std::optional<std::size_t> find_class(const Classes& classes, std::string_view text);
/// The same, or an Error that says which classes there are.
Class class_called(const Model& model, const std::string& label);

/// Reads one condition, or several with "and" between them. A name or a label may hold that word.
void add_conditions(const Oracle& oracle, std::string_view text, Term& term);

}  // namespace bbxp
