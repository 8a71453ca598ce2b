// The questions about one model's prediction.

#include "bbxp/batch.hpp"
#include "binding.hpp"
#include "certificates.hpp"
#include "report/counterfactual.hpp"
#include "report/explanation.hpp"
#include "report/range.hpp"
#include "report/tradeoff.hpp"
#include "report/verdict.hpp"
#include "request/changes.hpp"
#include "request/preferences.hpp"
#include "request/questions.hpp"

namespace bbxp::python {
namespace {

using report::Format;

/// Rows, with what each one carries.
struct Batch {
  Matrix rows;
  std::vector<double> offsets;
  std::vector<std::string> ids;
  std::size_t first;  ///< The number of the first row in the whole table.
  std::vector<std::size_t> booleans;
};

/// What one answer is about. It owns all that the writers refer to.
struct Case {
  Compiled compiled;
  Row row{};
  std::optional<std::size_t> index{};
  std::optional<std::string> id{};
  std::vector<std::size_t> booleans{};

  [[nodiscard]] const Oracle& oracle() const { return compiled.oracle; }
  [[nodiscard]] report::Subject subject() const {
    report::Subject subject = compiled.subject();
    subject.index = index;
    subject.id = id;
    subject.row = row;
    subject.booleans = booleans;
    return subject;
  }
};

Case case_of(const Compiled& compiled, const Batch& batch, std::size_t item) {
  const RowView row = row_of(batch.rows, item);
  Case about{compiled, {row.begin(), row.end()}, batch.first + item, {}, batch.booleans};
  if (!batch.offsets.empty())
    about.compiled.oracle = compiled.oracle.with_offset(batch.offsets.at(item));
  if (!batch.ids.empty()) about.id = batch.ids.at(item);
  return about;
}

struct Reply {
  Answer answer{};
  std::function<std::vector<Claim>()> claims{};
  Statistics used{};
  std::vector<Proof> proofs{};
};

using Question = std::function<Reply(const Case&, const QueryOptions&)>;

std::vector<Proof> proofs_of(const Prover& shared, const Case& about, const Reply& reply,
                             const QueryOptions& search) {
  const std::optional<double>& offset = about.oracle().model().usage().offset;
  std::vector<Claim> claims = reply.claims();
  for (Claim& claim : claims) {
    claim.index = about.index;
    claim.id = about.id;
  }
  return request::prove_all(offset ? shared.with_offset(*offset) : shared, claims, search,
                            reply.used, *search.cancel);
}

/// Answers each row of the batch or, with none, the question itself. After a cancellation, it has
/// the answers that were begun.
std::vector<Answer> answer_all(const Compiled& compiled, const Batch* batch,
                               const request::Options& options, Watch& watch,
                               const Question& question) {
  std::optional<Prover> prover;
  if (options.certificate_file) prover.emplace(compiled.oracle);
  const std::size_t count = batch != nullptr ? batch->rows.shape(0) : 1;

  std::size_t begun = 0;
  const auto next = [&] {
    return begun < count && !watch.cancelled ? std::optional(begun++) : std::nullopt;
  };
  const auto answer = [&](std::size_t item) {
    try {
      const Case about = batch != nullptr ? case_of(compiled, *batch, item) : Case{compiled};
      const QueryOptions query = watch.watched(request::limits_of_search(options), item);
      Reply reply = question(about, query);
      if (prover) reply.proofs = proofs_of(*prover, about, reply, query);
      return reply;
    } catch (const Error& error) {
      if (batch == nullptr) throw;
      return Reply{{.error = printable(error.what())}};
    }
  };
  std::vector<Answer> answers;
  with_certificate(options, watch, [&](const AddProofs& add) {
    answer_in_order(options.query.threads, next, answer, [&](Reply reply) {
      if (add) add(reply.proofs);
      answers.push_back(std::move(reply.answer));
      watch.fraction = 0;
      ++watch.done;
    });
  });
  return answers;
}

std::vector<Answer> ask_explain(const Compiled& compiled, const Batch& batch, const Words& words,
                                const std::optional<Matrix>& data, Watch& watch) {
  request::Options options;
  request::PreferenceFlags wanted;
  request::Flags flags(options);
  wanted.declare(
      flags.interval().interval_from_row().threads().limits().loading().certificate().order());
  bool has_page = false;
  flags.flag("--html", has_page, "");
  read_words(words, flags);
  if (has_page) options.query = request::limits_beside_page(options.query);
  const auto preferences = std::make_shared<const Preferences>(
      wanted.resolve(compiled.oracle, data ? rows_of(*data) : std::vector<Row>(), watch.notice()));
  const std::string data_name = wanted.data_file.value_or("");

  const auto question = [&](const Case& about, const QueryOptions& query) {
    struct Found {
      Case about;
      bool below_cutoff;
      ConciseExplanation result;
    };
    const request::Goal goal = request::goal_of(options.target, about.oracle(), about.row);
    const auto found = std::make_shared<const Found>(
        Found{about, goal.below_cutoff,
              explain_concisely(about.oracle(), about.row, goal.target, *preferences, query)});
    Reply reply{.answer = {.preferences = preferences},
                .used = found->result.explanation.statistics};
    if (found->result.exists == true) reply.answer.term = found->result.explanation.term;
    reply.answer.write = [found, preferences, data_name](Format format) {
      return report::explanation(format, found->about.subject(), found->about.oracle(),
                                 {found->result, *preferences, data_name, found->below_cutoff});
    };
    reply.answer.section = [found] {
      return PageSection{.row = found->about.row,
                         .result = found->result,
                         .offset = found->about.oracle().model().usage().offset,
                         .index = found->about.index,
                         .id = found->about.id,
                         .below_cutoff = found->below_cutoff,
                         .booleans = found->about.booleans};
    };
    reply.claims = [found, &preferences] {
      return claims_of(found->about.oracle(), found->about.row, found->result, *preferences);
    };
    return reply;
  };
  return answer_all(compiled, &batch, options, watch, question);
}

std::vector<Answer> ask_range(const Compiled& compiled, const Batch* batch, const Words& words,
                              Watch& watch) {
  request::Options options;
  request::Flags flags(options);
  read_words(words, flags.term().term_from_row().threads().limits().loading().certificate());
  const request::TermFlags terms(options, compiled.oracle);
  const std::vector<std::size_t> freed(terms.freed().begin(), terms.freed().end());

  const auto question = [&](const Case& about, const QueryOptions& query) {
    const Term term = terms.term(about.oracle(), about.row);
    const Range found = about.index ? range(about.oracle(), term, about.row, query)
                                    : range(about.oracle(), term, query);
    const auto write = [=](Format format) {
      return report::range(format, about.subject(), about.oracle(), found, freed);
    };
    const auto claims = [=] {
      return std::vector{about.index ? claim_of(about.oracle(), about.row, found)
                                     : claim_of(found)};
    };
    return Reply{{write, found.term}, claims, found.statistics};
  };
  return answer_all(compiled, batch, options, watch, question);
}

std::vector<Answer> ask_check(const Compiled& compiled, const Words& words, Watch& watch) {
  request::Options options;
  request::Flags flags(options);
  read_words(words,
             flags.term().interval().class_label().threads().limits().loading().certificate());
  const Term term = request::term_of(compiled.oracle, options.where);
  const Target target = request::goal_of(options.target, compiled.oracle).target;

  const auto question = [&](const Case& about, const QueryOptions& query) {
    const Verdict found = check(about.oracle(), term, target, query);
    const auto write = [=](Format format) {
      return report::verdict(format, about.subject(), about.oracle(), found);
    };
    return Reply{
        {write, found.term}, [=] { return std::vector{claim_of(found)}; }, found.statistics};
  };
  return answer_all(compiled, nullptr, options, watch, question);
}

std::vector<Answer> ask_counterfactual(const Compiled& compiled, const Batch& batch,
                                       const Words& words, const std::optional<Matrix>& data,
                                       Watch& watch) {
  request::Options options;
  request::ChangeFlags changes;
  request::Flags flags(options);
  changes.declare(flags);
  read_words(words, flags.threads().limits().loading().certificate());
  const auto wanted = std::make_shared<const CounterfactualOptions>(
      changes.resolve(options, compiled.oracle, data ? rows_of(*data) : std::vector<Row>()));
  const std::string& data_name = changes.data_file;

  const auto question = [&](const Case& about, const QueryOptions& query) {
    const request::Goal goal = request::goal_of(options.target, about.oracle(), about.row);
    const Counterfactual found =
        counterfactual(about.oracle(), about.row, goal.target, *wanted, query);
    const auto write = [=](Format format) {
      return report::counterfactual(format, about.subject(), about.oracle(),
                                    {*wanted, data_name, goal.below_cutoff}, found);
    };
    return Reply{{write},
                 [=] { return std::vector{claim_of(about.oracle(), found, *wanted)}; },
                 found.statistics};
  };
  return answer_all(compiled, &batch, options, watch, question);
}

std::vector<Answer> ask_tradeoff(const Compiled& compiled, const Batch& batch, const Words& words,
                                 Watch& watch) {
  request::Options options;
  TradeoffOptions wanted;
  request::Flags flags(options);
  read_words(words, flags.tradeoff(wanted).threads().limits().loading().certificate());
  const auto question = [&](const Case& about, const QueryOptions& query) {
    const Tradeoff found = tradeoff(about.oracle(), about.row, wanted, query);
    const auto write = [=](Format format) {
      return report::tradeoff(format, about.subject(), about.oracle(), found);
    };
    return Reply{
        {write}, [=] { return claims_of(about.oracle(), about.row, found); }, found.statistics};
  };
  return answer_all(compiled, &batch, options, watch, question);
}

}  // namespace

void bind_queries(nb::module_& module) {
  nb::class_<Batch>(module, "Batch")
      .def(nb::init<Matrix, std::vector<double>, std::vector<std::string>, std::size_t,
                    std::vector<std::size_t>>());
  const auto given = nb::arg();
  const auto maybe = nb::arg().none();
  module.def("explain", ask_explain, WithoutGil(), given, given, given, maybe, given);
  module.def("range", ask_range, WithoutGil(), given, maybe, given, given);
  module.def("check", ask_check, WithoutGil());
  module.def("counterfactual", ask_counterfactual, WithoutGil(), given, given, given, maybe, given);
  module.def("tradeoff", ask_tradeoff, WithoutGil());
}

}  // namespace bbxp::python
