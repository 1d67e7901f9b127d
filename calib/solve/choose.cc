#include "plumbline/calib/solve/choose.h"

#include <algorithm>
#include <cmath>
#include <tuple>

#include <Eigen/Cholesky>

namespace plumbline::solve {

ParameterSet WithNextRungs(const ParameterSet& free, const Freedoms& freedoms) {
  ParameterSet columns = Union(free, freedoms.always);
  for (const std::vector<ParameterSet>& ladder : freedoms.ladders) {
    for (const ParameterSet& rung : ladder) {
      columns = Union(columns, rung);
      if (!Overlap(free, ladder.front())) break;
    }
  }
  return columns;
}

std::vector<Choice> ChoicesFrom(const Evidence& evidence, const Freedoms& freedoms,
                                const ParameterSet& also) {
  std::vector<Choice> choices = {{Union(freedoms.always, also)}};
  for (const std::vector<ParameterSet>& ladder : freedoms.ladders) {
    for (const Choice& below : std::vector(choices)) {
      ParameterSet free = below.free;
      for (const ParameterSet& rung : ladder) {
        if (!Without(rung, evidence.columns).empty()) break;
        free = Union(free, rung);
        choices.push_back({free});
      }
    }
  }
  for (Choice& choice : choices) {
    choice.step = evidence.BestStep(choice.free, evidence.data);
    choice.held_out = evidence.HeldOutCosts(choice.free);
  }
  return choices;
}

size_t SimplestAdequate(std::span<const Choice> choices) {
  const auto total = [](const Choice& choice) {
    const double sum = choice.held_out.sum() + choice.surprise;
    return std::isnan(sum) ? HUGE_VAL : sum;
  };
  const Choice& best = *std::ranges::min_element(choices, {}, total);
  const auto rank = [&](const Choice& choice) {
    const Eigen::ArrayXd loss = choice.held_out - best.held_out;
    const auto folds = static_cast<double>(loss.size());
    const double standard_error =
        std::sqrt((loss - loss.mean()).square().sum() * folds / (folds - 1));
    // A large loss counts even if it falls on one fold, such as the only one to reach the rim.
    const bool adequate =
        total(choice) - total(best) <= std::min(standard_error, 0.05 * total(best));
    return std::tuple(!adequate, choice.surprise, choice.free.size(), total(choice));
  };
  return std::ranges::min_element(choices, {}, rank) - choices.begin();
}

double MeasureRedundancy(const Evidence& evidence, const ParameterSet& free) {
  if (free.empty()) return 1;
  // Independent errors make held-out data cost 2 more than fitted data for each free parameter.
  const std::vector<int> places = evidence.Places(free);
  const Eigen::MatrixXd data = evidence.data(places, places);
  const double parameters = (data + evidence.prior(places, places)).ldlt().solve(data).trace();
  const double optimism = evidence.HeldOutCosts(free).sum() - evidence.FittedCost(free);
  const double ratio = optimism / (2 * std::max(parameters, 1.0));
  return ratio > 1 ? std::min(std::sqrt(ratio), 30.0) : 1;
}

}  // namespace plumbline::solve
