#include "sparse/row_statistics.hpp"

#include <algorithm>

#include "sparse/csr_view.hpp"

namespace flow3d {
namespace kernels {

// Thresholds relative to sum_j |a_ij|. negligible_sum allows for a file written with 15 digits.
constexpr double negligible_sum = 1e-14;
constexpr double small_sum = 1e-5;
constexpr double negligible_asymmetry = 1e-12;

/// a_ji, for an a_ij.
struct Mirror {
  double value;
  bool stored;
};

struct ClassifyRow {
  CsrView A;
  int lower_ghosts;                ///< The number of ghosts that lower ranks own.
  View<const int> first_crossing;  ///< Each row's first entry in a ghost column ("crossing").
  View<const Mirror> mirrors;      ///< a_ji for each crossing a_ij.
  View<RowProperties> properties;
  View<Sums<2>> unpaired{};  ///< Each column's sum of a_ij and of |a_ij| with no stored a_ji.

  KOKKOS_FUNCTION Mirror entry(int i, int j) const {
    const int begin = A.begin(i);
    const int end = A.end(i);
    const int rows = A.rows;
    const int leading = begin < end && A.columns(begin) >= rows ? rows + lower_ghosts : rows;
    const int k = partition_point(begin, end, [&](int m) {
      return A.columns(m) < j || (A.columns(m) >= rows && A.columns(m) < leading);
    });
    return k < end && A.columns(k) == j ? Mirror{A.values(k), true} : Mirror{0, false};
  }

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
    int crossing = mirrors.size() > 0 ? first_crossing(i) : 0;
    for (int k = A.begin(i); k < A.end(i); ++k) {
      const int j = A.columns(k);
      const double a = A.values(k);
      const Mirror mirror = j >= A.rows ? mirrors(crossing++)
                            : j == i    ? Mirror{a, true}
                                        : entry(j, i);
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
           -excess <= small_sum * sum.magnitude && -excess > negligible_sum * sum.magnitude);
  }
};

/// Adds each a_ij without a stored a_ji to the sums of column j. The order of the atomic additions
/// varies, but the sums are only compared with a threshold.
void add_unpaired(const Space& space, const ClassifyRow& rows) {
  device::parallel_for(
      "statistics::add_unpaired", range(space, rows.A.rows), KOKKOS_LAMBDA(int i) {
        const CsrView& A = rows.A;
        for (int k = A.begin(i); k < A.end(i); ++k) {
          const int j = A.columns(k);
          if (j >= A.rows || rows.entry(j, i).stored) continue;
          Kokkos::atomic_add(&rows.unpaired(j)[0], A.values(k));
          Kokkos::atomic_add(&rows.unpaired(j)[1], std::fabs(A.values(k)));
        }
      });
}

/// Lists the entries in ghost columns, and sets first_crossing to each row's offset in that list.
std::vector<Entry> list_crossings(const Matrix& matrix, const Array<int>& first_crossing,
                                  Arena& arena) {
  const CsrView A(matrix);
  const auto first = view(first_crossing);
  int total = 0;
  device::parallel_scan(
      "statistics::count_crossings", range(matrix.space, A.rows),
      KOKKOS_LAMBDA(int i, int& count, bool last_pass) {
        if (last_pass) first(i) = count;
        for (int k = A.begin(i); k < A.end(i); ++k) count += A.columns(k) >= A.rows ? 1 : 0;
      },
      total);

  const Array<Entry> list = arena.take<Entry>("statistics::crossings", total);
  const auto crossings = view(list);
  device::parallel_for(
      "statistics::list_crossings", range(matrix.space, A.rows), KOKKOS_LAMBDA(int i) {
        for (int k = A.begin(i), next = first(i); k < A.end(i); ++k) {
          if (A.columns(k) >= A.rows) crossings(next++) = {i, A.columns(k), A.values(k)};
        }
      });
  return to_host(list);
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

RowStatistics row_statistics(const Matrix& A, Arena& arena) {
  const int rows = A.rows.owned();
  const std::vector<GlobalIndex>& ghosts = A.halo->ghosts();
  RowStatistics statistics{
      A.space, A.rows, arena.take<RowProperties>("statistics::properties", rows), {}, {}};

  const Array<int> first_crossing =
      arena.take<int>("statistics::first_crossing", ghosts.empty() ? 0 : rows);
  if (!ghosts.empty()) statistics.crossings = kernels::list_crossings(A, first_crossing, arena);
  const Mirrors fetched = fetch_mirrors(A, statistics.crossings);
  const Array<kernels::Mirror> mirrors =
      arena.take_copy("statistics::mirrors", fetched.of_crossings);
  const auto lower = std::lower_bound(ghosts.begin(), ghosts.end(), A.rows.first());
  kernels::ClassifyRow kernel{CsrView(A), static_cast<int>(lower - ghosts.begin()),
                              view(first_crossing), view(mirrors), view(statistics.properties)};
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
  for (const Entry& entry : fetched.unpaired) {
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
