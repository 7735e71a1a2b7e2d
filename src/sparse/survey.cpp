#include "sparse/survey.hpp"

#include <algorithm>

#include "runtime/loops.hpp"

namespace flow3d {
namespace kernels {

// As shares of a row's sum of magnitudes. The first allows for a file with 15 digits.
constexpr double negligible_sum = 1e-14;
constexpr double small_sum = 1e-5;
constexpr double negligible_asymmetry = 1e-12;

/// a_ji, for an a_ij.
struct Mirror {
  double value;
  bool stored;
};

struct SurveyRow {
  int rows;
  int lower_ghosts;  ///< Those that lower ranks own.
  const int* offsets;
  const int* columns;
  const double* values;
  const int* first_crossing;  ///< Of each row.
  const Mirror* mirrors;      ///< Of each crossing.
  Traits* traits;
  Sums<2>* unpaired = nullptr;  ///< For each column: the sum of such entries, and of their sizes.

  KOKKOS_FUNCTION Mirror entry(int i, int j) const {
    const int begin = offsets[i];
    const int end = offsets[i + 1];
    const int leading = begin < end && columns[begin] >= rows ? rows + lower_ghosts : rows;
    const int k = partition_point(begin, end, [&](int m) {
      return columns[m] < j || (columns[m] >= rows && columns[m] < leading);
    });
    return k < end && columns[k] == j ? Mirror{values[k], true} : Mirror{0, false};
  }

  struct Totals {
    double diagonal, row, column, magnitude, column_magnitude, positive, negative, asymmetry;
    bool unpaired;
  };

  KOKKOS_FUNCTION Totals add_up(int i) const {
    Totals sum{};
    if (unpaired != nullptr) {
      sum.column = unpaired[i][0];
      sum.column_magnitude = unpaired[i][1];
    }
    const Mirror* crossing = mirrors != nullptr ? mirrors + first_crossing[i] : nullptr;
    for (int k = offsets[i]; k < offsets[i + 1]; ++k) {
      const int j = columns[k];
      const double a = values[k];
      // NOLINTNEXTLINE(clang-analyzer-core.*): a ghost's column makes a crossing
      const Mirror mirror = j >= rows ? *crossing++ : j == i ? Mirror{a, true} : entry(j, i);
      sum.row += a;
      sum.column += mirror.value;
      sum.magnitude += std::fabs(a);
      sum.column_magnitude += std::fabs(mirror.value);
      sum.asymmetry = at_least(sum.asymmetry, std::fabs(a - mirror.value));
      sum.unpaired |= a != 0 && !mirror.stored;
      sum.diagonal += j == i ? a : 0;
      sum.positive += j != i && a > 0 ? a : 0;
      sum.negative -= j != i && a < 0 ? a : 0;
    }
    return sum;
  }

  KOKKOS_FUNCTION void operator()(int i) const {
    const Totals sum = add_up(i);
    const double alike = sum.diagonal < 0 ? sum.negative : sum.positive;
    const double excess = sum.diagonal < 0 ? -sum.row : sum.row;
    const auto is = [](Trait trait, bool holds) { return holds ? bit(trait) : Traits{0}; };
    traits[i] =
        is(Trait::not_finite, !std::isfinite(sum.magnitude)) |
        is(Trait::empty, sum.magnitude == 0) | is(Trait::empty_column, sum.column_magnitude == 0) |
        is(Trait::zero_diagonal, sum.diagonal == 0) |
        is(Trait::negative_diagonal, sum.diagonal < 0) |
        is(Trait::positive_couplings, alike > most_positive_share * std::fabs(sum.diagonal)) |
        is(Trait::unsymmetric, sum.asymmetry > negligible_asymmetry * sum.magnitude) |
        is(Trait::unpaired, sum.unpaired) |
        is(Trait::zero_row_sum, std::fabs(sum.row) <= negligible_sum * sum.magnitude) |
        is(Trait::zero_column_sum, std::fabs(sum.column) <= negligible_sum * sum.magnitude) |
        is(Trait::small_row_sum, std::fabs(excess) <= small_sum * sum.magnitude) |
        is(Trait::short_row_sum,
           -excess <= small_sum * sum.magnitude && -excess > negligible_sum * sum.magnitude);
  }
};

/// The order of these sums varies, but they are only held against a threshold far above rounding.
void add_unpaired(const SurveyRow& A) {
  for_each(
      "survey::add_unpaired", A.rows, KOKKOS_LAMBDA(int i) {
        for (int k = A.offsets[i]; k < A.offsets[i + 1]; ++k) {
          const int j = A.columns[k];
          if (j >= A.rows || A.entry(j, i).stored) continue;
          Kokkos::atomic_add(&A.unpaired[j][0], A.values[k]);
          Kokkos::atomic_add(&A.unpaired[j][1], std::fabs(A.values[k]));
        }
      });
}

/// Also fills in the place of each row's first among them.
std::vector<Entry> list_crossings(const Matrix& A, const Array<int>& first_crossing, Arena& arena) {
  const int rows = static_cast<int>(first_crossing.size());
  const int* offsets = A.offsets.data();
  const int* columns = A.columns.data();
  const double* values = A.values.data();
  int* first = first_crossing.data();
  int total = 0;
  device::parallel_scan(
      "survey::count_crossings", Range(0, rows),
      KOKKOS_LAMBDA(int i, int& count, bool last_pass) {
        if (last_pass) first[i] = count;
        for (int k = offsets[i]; k < offsets[i + 1]; ++k) count += columns[k] >= rows ? 1 : 0;
      },
      total);

  const Array<Entry> list = arena.take<Entry>(total);
  Entry* crossings = list.data();
  for_each(
      "survey::list_crossings", rows, KOKKOS_LAMBDA(int i) {
        Entry* next = crossings + first[i];
        for (int k = offsets[i]; k < offsets[i + 1]; ++k) {
          if (columns[k] >= rows) *next++ = {i, columns[k], values[k]};
        }
      });
  return to_host(list);
}

Sums<trait_count> count_traits(const Array<Traits>& of_rows, Arena& arena) {
  constexpr int rows_in_turn = 8;
  const Traits* traits = of_rows.data();
  const int rows = static_cast<int>(of_rows.size());
  return sum_over<trait_count>(
      "survey::count", divide_up(rows, rows_in_turn), arena,
      KOKKOS_LAMBDA(int turn, Sums<trait_count>& sums) {
        for (int t = 0; t < trait_count; ++t) {
          int count = 0;
          for (int i = turn * rows_in_turn; i < (turn + 1) * rows_in_turn && i < rows; ++i) {
            count += traits[i] >> t & 1;
          }
          sums[t] += count;
        }
      });
}

}  // namespace kernels

namespace {

struct Mirrors {
  std::vector<kernels::Mirror> of_crossings;
  std::vector<Entry> unpaired;  ///< Other ranks' entries in this one's columns, transposed.
};

Mirrors fetch_mirrors(const Matrix& A, const std::vector<Entry>& crossings) {
  std::vector<Entry> own;
  std::vector<std::vector<Entry>> outgoing(A.rows.ranks());
  for (const Entry& entry : crossings) {
    const GlobalIndex i = A.rows.first() + entry.row;
    const GlobalIndex j = A.halo->to_global(static_cast<int>(entry.column));
    own.push_back({i, j, entry.value});
    outgoing[A.rows.owner(j)].push_back({j, i, entry.value});
  }

  Mirrors mirrors{std::vector<kernels::Mirror>(own.size()), {}};
  for (const Entry& entry : all_to_all(A.comm(), outgoing).items) {
    const auto match = std::lower_bound(own.begin(), own.end(), entry, comes_before);
    if (match == own.end() || comes_before(entry, *match)) {
      mirrors.unpaired.push_back(entry);
    } else {
      mirrors.of_crossings[match - own.begin()] = {entry.value, true};
    }
  }
  return mirrors;
}

}  // namespace

Survey survey_rows(const Matrix& A, Arena& arena) {
  const int rows = A.rows.owned();
  const std::vector<GlobalIndex>& ghosts = A.halo->ghosts();
  Survey survey{A.rows, arena.take<Traits>(rows), {}, {}};

  const Array<int> first_crossing = arena.take<int>(ghosts.empty() ? 0 : rows);
  if (!ghosts.empty()) survey.crossings = kernels::list_crossings(A, first_crossing, arena);
  const Mirrors fetched = fetch_mirrors(A, survey.crossings);
  const Array<kernels::Mirror> mirrors = arena.take_copy(fetched.of_crossings);
  const auto lower = std::lower_bound(ghosts.begin(), ghosts.end(), A.rows.first());
  kernels::SurveyRow kernel{rows,
                            static_cast<int>(lower - ghosts.begin()),
                            A.offsets.data(),
                            A.columns.data(),
                            A.values.data(),
                            first_crossing.data(),
                            mirrors.data(),
                            survey.traits.data()};
  const auto look = [&] {
    for_each("survey::rows", rows, kernel);
    Sums<trait_count> counts = kernels::count_traits(survey.traits, arena);
    MPI_Allreduce(MPI_IN_PLACE, counts.values, trait_count, MPI_DOUBLE, MPI_SUM, A.comm());
    std::copy_n(counts.values, trait_count, survey.counts.begin());
  };
  look();
  if (!survey.any(Trait::unpaired)) return survey;

  // A column's sum has missed those entries that its own row does not lead to.
  std::vector<Sums<2>> from_other_ranks(rows);
  for (const Entry& entry : fetched.unpaired) {
    Sums<2>& column = from_other_ranks[entry.row - A.rows.first()];
    column[0] += entry.value;
    column[1] += std::abs(entry.value);
  }
  const Array<Sums<2>> unpaired = arena.take_copy(from_other_ranks);
  kernel.unpaired = unpaired.data();
  kernels::add_unpaired(kernel);
  look();
  return survey;
}

GlobalIndex first_row(const Survey& survey, Trait trait) {
  const Traits* traits = survey.traits.data();
  const int rows = survey.rows.owned();
  const int first = first_where(
      "survey::first_row", rows, KOKKOS_LAMBDA(int i) { return (traits[i] & bit(trait)) != 0; });
  return global_min(survey.rows.comm,
                    first < rows ? survey.rows.first() + first : survey.rows.total());
}

}  // namespace flow3d
