#include "files/explanation_page.hpp"

#include <fmt/format.h>

#include <filesystem>
#include <utility>

#include "files/out_file.hpp"
#include "page/section.hpp"
#include "request/limits.hpp"

namespace bbxp::cli {

void ExplanationPage::declare(Flags& flags, std::optional<std::string>& file) {
  flags.group("A report")
      .value("--html", "FILE",
             fmt::format("Also write a page with pictures, for up to {} rows", most_page_sections),
             [&file](Flags::Text text) { file = text; });
}

ExplanationPage::ExplanationPage(std::optional<std::string> file, const Options& options,
                                 Console& console, Oracle oracle, PageOptions page)
    : file_(std::move(file)),
      options_(options),
      console_(console),
      oracle_(std::move(oracle)),
      page_(std::move(page)) {
  if (!file_) return;
  require_writable("--html", *file_, options, {page_.data_name});
  // The page is for sending on, and the sender's folders are no part of it.
  const auto name = [](const std::filesystem::path& path) { return path.filename().string(); };
  page_.model_name = name(options.model_file);
  page_.domain_name = name(options.domain_file.value_or(""));
  page_.data_name = name(page_.data_name);
}

std::function<void()> ExplanationPage::section(const Record& record, const Oracle& oracle,
                                               const ConciseExplanation& result, bool below_cutoff,
                                               const QueryOptions& query,
                                               CertificateFile& certificate) {
  if (!file_) return {};
  if (answered_ >= most_page_sections) return [this] { ++answered_; };
  const QueryOptions limits = limits_of_page(query);
  PageSection section = page_section(oracle, record.row, result, limits);
  section.index = record.index;
  if (options_.id_column) section.id = record.carried.front();
  section.below_cutoff = below_cutoff;
  section.booleans = record.booleans;
  std::vector<std::function<void()>> proofs;
  if (certificate.is_wanted()) {
    const std::optional<Tradeoff>& steps = section.tradeoff;
    const std::optional<Oracle> of_number =
        steps ? page::tradeoff_oracle(oracle, result.explanation.target, limits) : std::nullopt;
    if (steps && of_number) {
      proofs.push_back(certificate.prove(*of_number, record, limits, steps->statistics, [&] {
        return claims_of(*of_number, record.row, *steps);
      }));
    }
    const Counterfactual& change = section.counterfactual.value();
    proofs.push_back(certificate.prove(oracle, record, limits, change.statistics,
                                       [&] { return std::vector{claim_of(oracle, change, {})}; }));
  }
  return [this, section = std::move(section), proofs = std::move(proofs)]() mutable {
    for (const auto& write_proofs : proofs) write_proofs();
    if (!hold_) hold_.emplace(console_);
    if (answered_++ < most_page_sections) sections_.push_back(std::move(section));
  };
}

Status ExplanationPage::answer_rows(Inputs& inputs, const RowQuestion& question) {
  Status status = Status::bad_input;
  try {
    status = cli::answer_rows(inputs, console_, question);
  } catch (const Error&) {
    write(/*is_whole=*/false);
    throw;
  }
  write(status == Status::answered);
  return status;
}

void ExplanationPage::write(bool is_whole) {
  if (!file_) return;
  if (sections_.empty())
    return console_.notice(fmt::format("{} is not written, as no row was explained", *file_));
  if (answered_ > sections_.size()) {
    page_.warnings.push_back(fmt::format("The page holds only the first {} of {} rows.",
                                         sections_.size(), answered_.load()));
    console_.notice(page_.warnings.back() + " Choose others with --row.");
  }
  if (Console::stop()) page_.warnings.emplace_back("The run was stopped, so rows may be missing.");
  if (!is_whole) page_.warnings.emplace_back("Rows that could not be explained are left out.");
  write_record(*file_, to_html(oracle_, sections_, page_));
}

}  // namespace bbxp::cli
