// Explains why each row's prediction is at least some value, and how high it can then go.

#include <bbxp/bbxp.hpp>
#include <chrono>
#include <exception>
#include <iostream>
#include <string>

using namespace std::chrono_literals;

int main(int argc, char** argv) try {
  if (argc != 4) {
    std::cerr << "usage: explain_rows MODEL ROWS AT_LEAST\n";
    return 2;
  }
  const bbxp::Model model = bbxp::load_model(argv[1]);
  const bbxp::Oracle oracle(model);  // Compiled once, then shared by any threads.
  const auto interval = bbxp::Interval::at_least(std::stod(argv[3]));

  for (const bbxp::Row& row : bbxp::read_rows(argv[2], model)) {
    if (!interval.contains(oracle.predict(row))) continue;
    const auto why = bbxp::explain(oracle, row, interval, {.time_limit = 1s});
    const auto range = bbxp::range(oracle, why.term, {.time_limit = 1s});

    std::cout << why.prediction << " stays in [" << range.min.bound << ", " << range.max.bound
              << "] if\n";
    for (const bbxp::Condition& condition : why.term) {
      std::cout << "  " << oracle.describe(condition) << '\n';
    }
  }
} catch (const std::exception& error) {
  std::cerr << error.what() << '\n';
  return 2;
}
