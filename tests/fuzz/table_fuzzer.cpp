// Every row that a table yields must be one that the model accepts.

#include <sstream>

#include "bbxp/table.hpp"
#include "support.hpp"

using namespace bbxp;

namespace {

void read_all(std::string_view text, const Model& model, const TableOptions& options) {
  std::istringstream stream{std::string(text)};
  auto reader = fuzz::unless_refused([&] { return RowReader(stream, "table", model, options); });
  for (std::size_t index = 0; reader; ++index) {
    const auto record = fuzz::unless_refused([&] { return reader->next(); }).value_or(std::nullopt);
    if (!record) return;
    fuzz::require(record->index == index, "a row was skipped");
    if (record->problem) continue;
    fuzz::require(record->carried.size() == options.carry.size(), "a carried cell is lost");
    fuzz::require(reader->model().predict(record->row).values.size() == 1, "no prediction");
  }
}

}  // namespace

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  static const Model named = fuzz::mixed_model("f32");
  static const Model nameless(Ensemble{.features = {{}, {}, {}}});
  const std::string_view text = fuzz::as_text(data, size);
  read_all(text, named, {.carry = {"age"}});
  read_all(text, named, {.by_position = true});
  read_all(text, nameless, {});
  read_all(text, nameless, {.no_header = true});
  return 0;
}
