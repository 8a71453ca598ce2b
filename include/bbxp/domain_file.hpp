#pragma once

#include <filesystem>
#include <string>
#include <string_view>

#include "bbxp/domain.hpp"
#include "bbxp/model.hpp"
#include "bbxp/table.hpp"

namespace bbxp {

Domain load_domain(const std::filesystem::path& file, const Model& model);
Domain parse_domain(std::string_view text, const Model& model);

/// The text of a domain file.
std::string to_text(const Domain& domain, const Model& model);
/// Writes to_text(). An existing file is replaced only when the new one is whole.
void save_domain(const Domain& domain, const Model& model, const std::filesystem::path& file);

/// The same two for a model that may have no names of its own, where `named` is RowReader::model().
/// The file uses the header's names, and still loads with either model.
std::string to_text(const Domain& domain, const Model& model, const Model& named);
void save_domain(const Domain& domain, const Model& model, const Model& named,
                 const std::filesystem::path& file);

/// Assumptions that all the remaining rows of `data` satisfy, for a person to review.
Domain draft_domain(RowReader& data, const NoticeHandler& notice = {});

}  // namespace bbxp
