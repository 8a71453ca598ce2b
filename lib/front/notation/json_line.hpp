#pragma once

// The fields that the JSON objects of results share.

#include "notation/json_values.hpp"
#include "notation/subject.hpp"

namespace bbxp::report {

json::Object begin_object(const Subject& subject);
/// Adds what the claim assumes.
Entry end_object(json::Object& object, const Subject& subject);
/// The same, after how the query ended.
Entry end_query(json::Object& object, const Subject& subject, Stop stop,
                const Statistics& statistics);

/// Adds `interval` and, if that is null, `class`.
void add_target(json::Object& object, const Model& model, const Target& target);
/// The features' names as a JSON list.
std::string feature_list(const Oracle& oracle, std::span<const std::size_t> features);

}  // namespace bbxp::report
