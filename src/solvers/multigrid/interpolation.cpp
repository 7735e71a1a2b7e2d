#include "solvers/multigrid/interpolation.hpp"

#include <algorithm>
#include <utility>

namespace flow3d::multigrid {
namespace {

/// An edge is strong with this share of the largest in its row.
constexpr double strong_share = 0.25;

/// A row of P keeps its largest entries, so many at most, and none under this share of the
/// first.
constexpr int longest_row = 4;
constexpr double least_share = 0.1;

struct Term {
  GlobalIndex aggregate = no_index;
  double weight = 0;
};

/// From `width` terms for each owned node.
Interpolation from_terms(const Halo& fine, const Distribution& coarse, std::vector<Term> terms,
                         int width, std::vector<double> ground) {
  terms = fine.with_ghosts(std::move(terms), width);
  Numbers aggregates;
  for (const Term& term : terms) aggregates.push_back(term.aggregate);
  const auto halo = halo_for(coarse, aggregates);
  RowBuilder rows(halo->owned_and_ghosts());
  for (std::size_t k = 0; k < terms.size(); ++k) {
    if (terms[k].aggregate != no_index)
      rows.add(halo->to_local(terms[k].aggregate), terms[k].weight);
    if ((k + 1) % width == 0) rows.end_row();
  }
  Interpolation P{{rows.take(), halo}, fine.with_ghosts(std::move(ground)), {}};
  P.transpose = transposed(P, fine.owned(), halo->owned_and_ghosts());
  return P;
}

/// Row i of the smoothed P, from the largest entry down. A leak counts as an edge to the ground,
/// where the nodes without an aggregate are too. Returns the ground's weight.
double smooth_row(const Graph& A, const Numbers& aggregate_of, int i, std::vector<Term>& row) {
  constexpr double damping = 2.0 / 3;
  double largest = 0;
  A.for_each_in(i, [&](int j, double t) { largest = std::max(largest, j == i ? 0 : t); });
  const auto counts = [&](int j, double t) {
    return t > 0 && (j == i || t >= strong_share * largest);
  };
  double diagonal = 0;
  A.for_each_in(i, [&](int j, double t) { diagonal += counts(j, t) ? t : 0; });

  double ground = 0;
  row.clear();
  const auto add = [&](GlobalIndex aggregate, double weight) {
    (aggregate == no_index ? ground : row.emplace_back(Term{aggregate}).weight) += weight;
  };
  add(aggregate_of[i], diagonal > 0 ? 1 - damping : 1);
  A.for_each_in(i, [&](int j, double t) {
    if (counts(j, t)) add(j == i ? no_index : aggregate_of[j], damping * t / diagonal);
  });

  std::sort(row.begin(), row.end(), [](Term a, Term b) { return a.aggregate < b.aggregate; });
  for (std::size_t k = row.size(); k-- > 1;) {
    if (row[k].aggregate == row[k - 1].aggregate)
      row[k - 1].weight += std::exchange(row[k], {}).weight;
  }
  std::stable_sort(row.begin(), row.end(), [](Term a, Term b) { return a.weight > b.weight; });
  return ground;
}

}  // namespace

Interpolation constant_interpolation(const Graph& A, const Aggregation& aggregation) {
  std::vector<Term> terms;
  std::vector<double> ground;
  for (const GlobalIndex aggregate : aggregation.of) {
    terms.push_back({aggregate, 1});
    ground.push_back(aggregate == no_index ? 1 : 0);
  }
  return from_terms(*A.halo, aggregation.coarse, std::move(terms), 1, std::move(ground));
}

Interpolation smoothed_interpolation(const Graph& A, const Aggregation& aggregation) {
  const Numbers aggregate_of = A.halo->with_ghosts(aggregation.of);
  std::vector<Term> terms;
  std::vector<double> ground;
  std::vector<Term> row;
  for (int i = 0; i < A.rows(); ++i) {
    ground.push_back(smooth_row(A, aggregate_of, i, row));
    row.resize(longest_row);
    double sum = 0;
    for (Term& term : row) {
      if (term.weight < least_share * row.front().weight) term = {};
      sum += term.weight;
    }
    for (const Term& term : row)
      terms.push_back({term.aggregate, sum > 0 ? term.weight / sum * (1 - ground.back()) : 0});
  }
  return from_terms(*A.halo, aggregation.coarse, std::move(terms), longest_row, std::move(ground));
}

HostCsr product(const Graph& A, const Interpolation& P) {
  RowBuilder AP(P.halo->owned_and_ghosts());
  for (int i = 0; i < A.rows(); ++i) {
    double diagonal = 0;
    A.for_each_in(i, [&](int j, double t) {
      diagonal += t;
      if (j != i) AP.add(-t, P, j);
    });
    AP.add(diagonal, P, i);
    AP.end_row();
  }
  return AP.take();
}

// The row sums are P^T A P 1, where P 1 = 1 - ground. Found that way, they are exactly 0 where
// nothing leaks.
Graph galerkin_product(const Graph& A, const Interpolation& P, const HostCsr& AP) {
  const std::vector<double>& g = P.ground;
  std::vector<double> leaks(A.rows());
  for (int i = 0; i < A.rows(); ++i)
    A.for_each_in(i, [&](int j, double t) { leaks[i] += t * ((j == i ? 1 : g[j]) - g[i]); });

  RowBuilder coarse(P.halo->owned_and_ghosts());
  for (int I = 0; I < P.transpose.rows(); ++I) {
    P.transpose.for_each_in(I, [&](int i, double p) {
      coarse.add(I, p * leaks[i]);
      AP.for_each_in(i, [&](int J, double a) {
        if (J != I) coarse.add(J, -p * a);
      });
    });
    coarse.end_row();
  }
  return sum_ghost_rows(coarse.take(), *P.halo, *P.halo);
}

}  // namespace flow3d::multigrid
