#include "plumbline/calib/solve/evidence.h"

#include <algorithm>
#include <limits>

#include <Eigen/Cholesky>
#include <Eigen/SparseCholesky>
#include <tbb/parallel_for.h>

#include "plumbline/calib/solve/problem.h"

namespace plumbline::solve {
namespace {

using RowMajor = Eigen::Matrix<double, Eigen::Dynamic, Eigen::Dynamic, Eigen::RowMajor>;

// Some rows of one term. With L their slopes by its local unknowns, and S those by the shared ones
// followed by the residual: L'L and L'S.
struct LocalProducts {
  std::vector<int> unknowns;
  Eigen::MatrixXd local;
  Eigen::MatrixXd mixed;
};

// A term's rows as [L S].
Eigen::MatrixXd EvaluateRows(Problem& problem, const Problem::Term& term, Eigen::Index shared,
                             std::vector<int>& unknowns) {
  const std::vector<int32_t>& sizes = term.cost->parameter_block_sizes();
  const int count = term.cost->num_residuals();
  std::vector<RowMajor> slopes;
  std::vector<double*> outputs;
  slopes.reserve(sizes.size());
  for (size_t block = 0; block < sizes.size(); ++block) {
    outputs.push_back(slopes.emplace_back(count, sizes[block]).data());
    for (int i = 0; i < sizes[block] && term.blocks[block] < problem.local_count(); ++i) {
      unknowns.push_back(term.blocks[block] + i);
    }
  }
  Eigen::MatrixXd rows = Eigen::MatrixXd::Zero(count, std::ssize(unknowns) + shared);
  if (!term.cost->Evaluate(problem.BlocksOf(term).data(), rows.col(rows.cols() - 1).data(),
                           outputs.data())) {
    rows.setConstant(std::numeric_limits<double>::quiet_NaN());
  }
  for (Eigen::Index column = 0; const RowMajor& block : slopes) {
    rows.middleCols(column, block.cols()) = block;
    column += block.cols();
  }
  return rows;
}

// The products of every term in one fold; S'S is summed into `shared_products`.
std::vector<LocalProducts> MultiplyFold(Problem& problem, int fold,
                                        Eigen::MatrixXd& shared_products) {
  const Eigen::Index shared = shared_products.cols();
  std::vector<LocalProducts> products;
  for (const Problem::Term& term : problem.terms()) {
    std::vector<int> in_fold;
    if (term.shot != nullptr) {
      for (int row = 0; const ShotCorner& corner : term.shot->corners) {
        if (corner.fold == fold) in_fold.insert(in_fold.end(), {row, row + 1});
        row += 2;
      }
    }
    if (term.shot != nullptr ? in_fold.empty() : term.fold != fold) continue;
    LocalProducts& product = products.emplace_back();
    Eigen::MatrixXd rows = EvaluateRows(problem, term, shared, product.unknowns);
    if (term.shot != nullptr && std::ssize(in_fold) < rows.rows())
      rows = rows(in_fold, Eigen::all).eval();

    Eigen::MatrixXd all = Eigen::MatrixXd::Zero(rows.cols(), rows.cols());
    all.selfadjointView<Eigen::Upper>().rankUpdate(rows.transpose());
    const auto local = std::ssize(product.unknowns);
    product.local = all.topLeftCorner(local, local).selfadjointView<Eigen::Upper>();
    product.mixed = all.topRightCorner(local, shared);
    shared_products +=
        Eigen::MatrixXd(all.bottomRightCorner(shared, shared).selfadjointView<Eigen::Upper>());
  }
  return products;
}

// How the local unknowns follow a step of the shared ones.
RowMajor FollowingSteps(std::span<const std::vector<LocalProducts>> folds, int count,
                        Eigen::Index shared) {
  std::vector<Eigen::Triplet<double>> entries;
  Eigen::MatrixXd mixed = Eigen::MatrixXd::Zero(count, shared);
  for (const std::vector<LocalProducts>& products : folds) {
    for (const auto& [unknowns, local, term_mixed] : products) {
      mixed(unknowns, Eigen::all) += term_mixed;
      for (int j = 0; j < std::ssize(unknowns); ++j) {
        for (int i = j; i < std::ssize(unknowns); ++i) {
          entries.emplace_back(unknowns[i], unknowns[j], local(i, j));
        }
      }
    }
  }
  Eigen::SparseMatrix<double> normal(count, count);
  normal.setFromTriplets(entries.begin(), entries.end());
  return -Eigen::MatrixXd(Eigen::SimplicialLDLT<Eigen::SparseMatrix<double>>(normal).solve(mixed));
}

}  // namespace

Evidence GatherEvidence(const Scene& scene, const ParameterSet& columns) {
  const auto shared = std::ssize(columns) + 1;
  const Eigen::MatrixXd zero = Eigen::MatrixXd::Zero(shared, shared);
  Evidence evidence{columns, std::vector(scene.folds, zero), zero, zero,
                    Eigen::VectorXd::Ones(shared)};
  for (int i = 0; const int parameter : columns) {
    evidence.to_rest[i++] = scene.priors[parameter].mean - scene.values[parameter];
  }

  Problem problem(scene, columns);
  MultiplyFold(problem, -1, evidence.prior);
  std::vector<std::vector<LocalProducts>> products(scene.folds);
  tbb::parallel_for(0, scene.folds, [&](int fold) {
    products[fold] = MultiplyFold(problem, fold, evidence.folds[fold]);
  });
  const RowMajor following = FollowingSteps(products, problem.local_count(), shared);
  tbb::parallel_for(0, scene.folds, [&](int fold) {
    // With X the following steps: (L X + S)' (L X + S).
    Eigen::MatrixXd half = zero;
    for (const auto& [unknowns, local, mixed] : products[fold]) {
      const Eigen::MatrixXd steps = following(unknowns, Eigen::all);
      half.noalias() += steps.transpose() * (local * steps / 2 + mixed);
    }
    evidence.folds[fold] += half + half.transpose();
  });
  for (const Eigen::MatrixXd& fold : evidence.folds) evidence.data += fold;
  return evidence;
}

std::vector<int> Evidence::Places(const ParameterSet& parameters) const {
  std::vector<int> places;
  for (const int parameter : parameters) {
    places.push_back(
        static_cast<int>(std::ranges::lower_bound(columns, parameter) - columns.begin()));
  }
  return places;
}

Eigen::VectorXd Evidence::BestStep(const ParameterSet& free,
                                   const Eigen::MatrixXd& some_data) const {
  const std::vector<int> places = Places(free);
  const Eigen::MatrixXd total = some_data + prior;
  Eigen::VectorXd step = to_rest;
  step(places).setZero();
  const Eigen::VectorXd gradient = total * step;
  step(places) = -Eigen::MatrixXd(total(places, places)).ldlt().solve(gradient(places).eval());
  return step;
}

double Evidence::FittedCost(const ParameterSet& free) const {
  const Eigen::VectorXd step = BestStep(free, data);
  return step.dot(data * step);
}

Eigen::ArrayXd Evidence::HeldOutCosts(const ParameterSet& free) const {
  Eigen::ArrayXd costs(folds.size());
  for (int i = 0; const Eigen::MatrixXd& fold : folds) {
    const Eigen::VectorXd step = BestStep(free, data - fold);
    costs[i++] = step.dot(fold * step);
  }
  return costs;
}

}  // namespace plumbline::solve
