#include "sparse/row_statistics.hpp"

#include <algorithm>

#include "runtime/sums.hpp"
#include "sparse/mirrors.hpp"

namespace flow3d {
namespace kernels {

// Thresholds relative to sum_j |a_ij|. negligible_sum allows for a file written with 15 digits.
constexpr double negligible_sum = 1e-14;
constexpr double small_sum = 1e-5;
constexpr double negligible_asymmetry = 1e-12;

// Relative to |a_ii|.
constexpr double most_positive_share = 0.1;
constexpr double least_deficit = 1e-4;

struct ClassifyRow {
  MirroredRows A;
  View<RowProperties> properties;
  View<Sums<2>> unpaired{};  ///< Each column's sum of a_ij and of |a_ij| with no stored a_ji.

  struct Totals {
    double diagonal, row, column, magnitude, column_magnitude, positive, negative, asymmetry;
    bool unpaired;
  };

  KOKKOS_FUNCTION Totals add_up(int i) const {
    Totals sum{};
    if (unpaired.size() > 0) {
      sum.column = unpaired(i)[0];
      sum.column_magnitude = unpaired(i)[1];
    }
    A.for_each_entry(i, [&](int k, Mirror mirror) {
      const int j = A.columns(k);
      const double a = A.values(k);
      sum.row += a;
      sum.column += mirror.value;
      sum.magnitude += std::fabs(a);
      sum.column_magnitude += std::fabs(mirror.value);
      sum.asymmetry = at_least(sum.asymmetry, std::fabs(a - mirror.value));
      sum.unpaired |= a != 0 && !mirror.stored;
      sum.diagonal += j == i ? a : 0;
      sum.positive += j != i && a > 0 ? a : 0;
      sum.negative -= j != i && a < 0 ? a : 0;
    });
    return sum;
  }

  KOKKOS_FUNCTION void operator()(int i) const {
    const Totals sum = add_up(i);
    const double alike = sum.diagonal < 0 ? sum.negative : sum.positive;
    const double excess = sum.diagonal < 0 ? -sum.row : sum.row;
    const auto is = [](RowProperty property, bool holds) {
      return holds ? bit(property) : RowProperties{0};
    };
    properties(i) =
        is(RowProperty::not_finite, !std::isfinite(sum.magnitude)) |
        is(RowProperty::empty, sum.magnitude == 0) |
        is(RowProperty::empty_column, sum.column_magnitude == 0) |
        is(RowProperty::zero_diagonal, sum.diagonal == 0) |
        is(RowProperty::negative_diagonal, sum.diagonal < 0) |
        is(RowProperty::positive_couplings, alike > most_positive_share * std::fabs(sum.diagonal)) |
        is(RowProperty::unsymmetric, sum.asymmetry > negligible_asymmetry * sum.magnitude) |
        is(RowProperty::unpaired, sum.unpaired) |
        is(RowProperty::zero_row_sum, std::fabs(sum.row) <= negligible_sum * sum.magnitude) |
        is(RowProperty::zero_column_sum, std::fabs(sum.column) <= negligible_sum * sum.magnitude) |
        is(RowProperty::small_row_sum, std::fabs(excess) <= small_sum * sum.magnitude) |
        is(RowProperty::wrong_sign_row_sum,
           -excess <= small_sum * sum.magnitude && -excess > negligible_sum * sum.magnitude) |
        is(RowProperty::deficient_row, -excess > least_deficit * std::fabs(sum.diagonal)) |
        is(RowProperty::deficient_column,
           (sum.diagonal < 0 ? sum.column : -sum.column) > least_deficit * std::fabs(sum.diagonal));
  }
};

/// Adds each a_ij without a stored a_ji to the sums of column j. The order of the atomic additions
/// varies, but the sums are only compared with a threshold.
void add_unpaired(const Space& space, const ClassifyRow& rows) {
  device::parallel_for(
      "statistics::add_unpaired", range(space, rows.A.rows), KOKKOS_LAMBDA(int i) {
        const MirroredRows& A = rows.A;
        for (int k = A.begin(i); k < A.end(i); ++k) {
          const int j = A.columns(k);
          if (j >= A.rows || A.entry(j, i).stored) continue;
          Kokkos::atomic_add(&rows.unpaired(j)[0], A.values(k));
          Kokkos::atomic_add(&rows.unpaired(j)[1], std::fabs(A.values(k)));
        }
      });
}

Sums<row_property_count> count_properties(const RowStatistics& statistics, Arena& arena) {
  constexpr int rows_in_turn = 8;
  const auto properties = view(statistics.properties);
  const int rows = statistics.rows.owned();
  return sum_over<row_property_count>(
      "statistics::count", statistics.space, divide_up(rows, rows_in_turn), arena,
      KOKKOS_LAMBDA(int turn, Sums<row_property_count>& sums) {
        for (int t = 0; t < row_property_count; ++t) {
          int count = 0;
          for (int i = turn * rows_in_turn; i < (turn + 1) * rows_in_turn && i < rows; ++i) {
            count += properties(i) >> t & 1;
          }
          sums[t] += count;
        }
      });
}

}  // namespace kernels

RowStatistics row_statistics(const Matrix& A, Arena& arena) {
  const int rows = A.rows.owned();
  const Mirrors mirrors = find_mirrors(A, arena);
  RowStatistics statistics{A.space,
                           A.rows,
                           arena.take<RowProperties>("statistics::properties", rows),
                           {},
                           mirrors.crossings};
  kernels::ClassifyRow kernel{{A, mirrors}, view(statistics.properties)};
  const auto classify = [&] {
    device::parallel_for("statistics::classify", range(A.space, rows), kernel);
    Sums<row_property_count> counts = kernels::count_properties(statistics, arena);
    MPI_Allreduce(MPI_IN_PLACE, counts.values, row_property_count, MPI_DOUBLE, MPI_SUM, A.comm());
    std::copy_n(counts.values, row_property_count, statistics.counts.begin());
  };
  classify();
  if (!statistics.any(RowProperty::unpaired)) return statistics;

  // Column sums were taken over the pattern of the row, and so missed the unpaired entries. Add
  // those.
  std::vector<Sums<2>> from_other_ranks(rows);
  for (const Entry& entry : mirrors.unpaired) {
    Sums<2>& column = from_other_ranks[entry.row - A.rows.first()];
    column[0] += entry.value;
    column[1] += std::abs(entry.value);
  }
  const Array<Sums<2>> unpaired = arena.take_copy("statistics::unpaired", from_other_ranks);
  kernel.unpaired = view(unpaired);
  kernels::add_unpaired(A.space, kernel);
  classify();
  return statistics;
}

int find_block_size(const Matrix& matrix, Arena& arena) {
  constexpr int largest = 6;
  constexpr int period = 60;  // A multiple of every size.
  constexpr int stride = 61;  // Of the sampled rows.
  std::vector<int> phases;
  for (const GlobalIndex ghost : matrix.halo->ghosts())
    phases.push_back(static_cast<int>(ghost % period));
  const Array<int> ghost_phases = arena.take_copy("statistics::phases", phases);
  const auto of_ghost = view(ghost_phases);
  const int first = static_cast<int>(matrix.rows.first() % period);
  const CsrView A(matrix);
  const int samples = divide_up(A.rows, stride);
  const GlobalIndex all_samples = global_sum(matrix.comm(), GlobalIndex{samples});

  for (int size = largest; size > 1; --size) {
    if (matrix.rows.total() % size != 0) continue;
    int suited = 0;
    device::parallel_reduce(
        "statistics::block_size", range(matrix.space, samples),
        KOKKOS_LAMBDA(int sample, int& count) {
          const int i = sample * stride;
          for (int unknown = 0; unknown < size; ++unknown) {
            double sum = 0;
            double magnitude = 0;
            for (int k = A.begin(i); k < A.end(i); ++k) {
              const int j = A.columns(k);
              if ((j < A.rows ? first + j % period : of_ghost(j - A.rows)) % size != unknown)
                continue;
              sum += A.values(k);
              magnitude += std::fabs(A.values(k));
            }
            if (!(std::fabs(sum) < kernels::small_sum * magnitude)) return;
          }
          ++count;
        },
        suited);
    if (2 * global_sum(matrix.comm(), GlobalIndex{suited}) > all_samples) return size;
  }
  return 1;
}

GlobalIndex first_row(const RowStatistics& statistics, RowProperty property) {
  const auto properties = view(statistics.properties);
  const int rows = statistics.rows.owned();
  const int first = first_where(
      "statistics::first_row", statistics.space, rows,
      KOKKOS_LAMBDA(int i) { return (properties(i) & bit(property)) != 0; });
  return global_min(statistics.rows.comm,
                    first < rows ? statistics.rows.first() + first : statistics.rows.total());
}

}  // namespace flow3d
