#include "request/values.hpp"

#include <algorithm>
#include <charconv>
#include <cmath>
#include <utility>

#include "text/numbers.hpp"
#include "text/quoting.hpp"

namespace bbxp::front {
namespace {

constexpr auto npos = std::string_view::npos;

std::string_view trimmed(std::string_view text) {
  text.remove_prefix(std::min(text.find_first_not_of(' '), text.size()));
  return text.substr(0, text.find_last_not_of(' ') + 1);
}

std::pair<double, double> read_pair(std::string_view text, std::string remedy) {
  const std::size_t comma = text.find(',');
  if (comma == npos || comma != text.rfind(',')) {
    throw Error(cite(text) + " is not two numbers with a comma between them", std::move(remedy));
  }
  return {read_number(text.substr(0, comma)), read_number(text.substr(comma + 1))};
}

RowSpan read_span(std::string_view text) {
  const std::size_t dash = text.find('-');
  RowSpan span;
  try {
    span = {read_count(text.substr(0, dash)),
            read_count(dash == npos ? text : text.substr(dash + 1))};
  } catch (const Error&) {
    throw Error(cite(text) + " is no row", "Rows count from 0, and are written as in 0,3,5-9.");
  }
  if (span.first > span.last) throw Error(cite(text) + " ends before it starts");
  return span;
}

}  // namespace

double read_number(std::string_view text) {
  if (const std::optional<double> number = parse_number(trimmed(text))) return *number;
  throw Error(cite(text) + " is not a number",
              text.find(',') == npos ? "" : "Write one number, with a point for decimals.");
}

double read_non_negative(std::string_view text) {
  const double number = read_number(text);
  if (number < 0 || std::isinf(number)) throw Error(cite(text) + " is negative or infinite");
  return number;
}

std::uint64_t read_count(std::string_view text) {
  constexpr double largest = 1e18;
  const double number = read_number(text);
  if (number < 0 || number > largest || number != std::floor(number)) {
    throw Error(cite(text) + " is not a whole number from 0 to 1e18");
  }
  return static_cast<std::uint64_t>(number);
}

Interval read_interval(std::string_view text) {
  const auto [lo, hi] = read_pair(text, "Write it as in 100,250.5.");
  if (lo > hi) throw Error(cite(text) + " is empty", "Put the lower end first.");
  return {lo, hi};
}

Tolerance read_tolerance(std::string_view text) {
  const bool is_percent = text.ends_with('%');
  return {read_non_negative(text.substr(0, text.size() - (is_percent ? 1 : 0))), is_percent};
}

LoadOptions::Onnxruntime read_onnxruntime(std::string_view text) {
  std::pair<unsigned, unsigned> version;
  const char* const end = text.data() + text.size();
  const auto [dot, error] = std::from_chars(text.data(), end, version.first);
  if (error != std::errc() || dot == end || *dot != '.' ||
      std::from_chars(dot + 1, end, version.second).ec != std::errc()) {
    throw Error(cite(text) + " is not a version", "Write it as in 1.26.0.");
  }
  return version < std::pair(1U, 26U) ? LoadOptions::Onnxruntime::before_1_26
                                      : LoadOptions::Onnxruntime::from_1_26;
}

std::pair<std::string, double> read_weight(std::string_view text) {
  // A name may hold the sign, and a number cannot.
  const std::size_t sign = text.rfind('=');
  if (sign == npos)
    throw Error(cite(text) + " has no weight", "Write FEATURE=WEIGHT, as in age=2.5.");
  return {std::string(text.substr(0, sign)), read_number(text.substr(sign + 1))};
}

Transform read_transform(std::string_view text) {
  using Function = Transform::Function;
  if (text == "exp") return {Function::exp};
  if (text == "expm1") return {Function::expm1};
  if (text == "sigmoid") return {Function::sigmoid};
  constexpr std::string_view linear = "linear:";
  if (!text.starts_with(linear)) {
    throw Error(cite(text) + " is no transform", "Choose exp, expm1, sigmoid or linear:A,B.");
  }
  const auto [slope, intercept] =
      read_pair(text.substr(linear.size()), "Write linear:A,B for A * prediction + B.");
  return {Function::linear, slope, intercept};
}

void add_rows(std::string_view text, std::vector<RowSpan>& spans) {
  std::vector<RowSpan> all = std::exchange(spans, {});
  for (std::size_t start = 0, comma = 0; comma != npos; start = comma + 1) {
    comma = text.find(',', start);
    all.push_back(read_span(text.substr(start, comma - start)));
  }
  std::ranges::sort(all, {}, &RowSpan::first);
  for (const RowSpan& span : all) {
    if (spans.empty() || span.first > spans.back().last) spans.push_back(span);
    spans.back().last = std::max(spans.back().last, span.last);
  }
}

}  // namespace bbxp::front
