#include "solvers/multigrid/conversion.hpp"

#include <limits>

#include "runtime/collective.hpp"
#include "solvers/multigrid/border_kernels.hpp"
#include "solvers/multigrid/csr_rows.hpp"
#include "sparse/survey.hpp"

namespace flow3d::multigrid {
namespace kernels {

/// What can be wrong with a row, from bad to worse.
enum Fault { positive_couplings, out_of_range, bad_diagonal, faults };

/// Of a scaled diagonal entry. It leaves single precision room for residuals and their quotients.
constexpr double widest_range = 1e24;

struct WriteStencil {
  Fixed<int, Stencil::arms> offsets;
  float* t;
  std::size_t nodes;

  using Row = Fixed<float, Stencil::arms>;

  static KOKKOS_FUNCTION Row open(int /*i*/) {
    return {{no_entry, no_entry, no_entry, no_entry, no_entry, no_entry}};
  }

  KOKKOS_FUNCTION void add(Row& row, int i, Edge edge) const {
    for (int k = 0; k < Stencil::arms; ++k) row[k] = edge.to - i == offsets[k] ? edge.t : row[k];
  }

  KOKKOS_FUNCTION void close(const Row& row, int i) const {
    for (int k = 0; k < Stencil::arms; ++k) t[k * nodes + i] = row[k];
  }
};

struct WriteGraph {
  GraphRows rows;

  using Row = GraphRows::Row;

  KOKKOS_FUNCTION Row open(int i) const { return rows.open(i); }
  static KOKKOS_FUNCTION void add(Row& row, int /*i*/, Edge edge) { row.add(edge); }
  KOKKOS_FUNCTION void close(const Row& row, int i) const { rows.close(i, row); }
};

/// Sets the flag of each fault that some row has.
template <class Writer>
void convert(const CsrRows& A, double scale, const Writer& writer, float* leak, int* flags) {
  constexpr double epsilon = std::numeric_limits<double>::epsilon();
  for_each(
      "multigrid::convert", A.rows, KOKKOS_LAMBDA(int i) {
        auto row = writer.open(i);
        double diagonal = 0;
        double sum = 0;
        double positive = 0;
        for (int k = A.offsets[i]; k < A.offsets[i + 1]; ++k) {
          const int j = A.columns[k];
          const double a = scale * A.values[k];
          sum += a;
          if (j == i) {
            diagonal = a;
            continue;
          }
          positive += a > 0 ? a : 0;
          // Subtracting from 0 never gives -0, which would mean no entry.
          if (!A.on_border(i, j)) writer.add(row, i, {j, 0 - static_cast<float>(a)});
        }
        writer.close(row, i);
        // Rounding must not make a closed reservoir leak.
        leak[i] = std::fabs(sum) > 4 * epsilon * diagonal ? static_cast<float>(sum) : 0;

        if (!(diagonal > 0 && std::isfinite(sum))) flags[bad_diagonal] = 1;
        if (diagonal > widest_range || diagonal < 1 / widest_range) flags[out_of_range] = 1;
        if (positive > most_positive_share * diagonal) flags[positive_couplings] = 1;
      });
}

void compare_arms(const StencilRows& rows, int* differ) {
  for_each(
      "multigrid::compare_arms", static_cast<int>(rows.nodes), KOKKOS_LAMBDA(int i) {
        if (*differ != 0) return;
        constexpr int axes = Stencil::arms / 2;
        const auto row = rows[i];
        for (int k = 0; k < axes; ++k) {
          if (row[k].to == i) continue;
          const Edge back{i, rows.t[k + axes][row[k].to]};
          if (back.t != row[k].t || exists(back) != exists(row[k])) *differ = 1;
        }
      });
}

}  // namespace kernels

double choose_scale(const Matrix& A, Arena& arena) {
  const CsrRows rows(A, false);
  constexpr int samples = 64;
  const Sums<2> logarithms = sum_over<2>(
      "multigrid::sample_scale", rows.rows > 0 ? samples : 0, arena,
      KOKKOS_LAMBDA(int m, Sums<2>& sums) {
        const int i = sampled_row(m, rows.rows);
        for (int k = rows.offsets[i]; k < rows.offsets[i + 1]; ++k) {
          const double a = rows.values[k];
          if (rows.columns[k] != i || !(a > 0 && std::isfinite(a))) continue;
          sums[0] += std::log2(a);
          sums[1] += 1;
        }
      });
  const double count = std::max(global_sum(A.comm(), logarithms[1]), 1.0);
  return std::exp2(-std::round(global_sum(A.comm(), logarithms[0]) / count));
}

std::string take_values(const Matrix& A, double scale, Network& network, Arena& arena) {
  using namespace kernels;
  const CsrRows rows(A, network.has_hubs);
  const Array<int> flags = arena.take<int>(faults + 1);
  int* flag = flags.data();
  for_each(
      "multigrid::clear_flags", faults + 1, KOKKOS_LAMBDA(int k) { flag[k] = 0; });

  Stencil* stencil = std::get_if<Stencil>(&network.edges);
  if (stencil != nullptr) {
    const WriteStencil writer{stencil->offsets, stencil->t.data(), network.leak.size()};
    convert(rows, scale, writer, network.leak.data(), flag);
    stencil->symmetric = false;
    compare_arms(rows_of(*stencil), flag + faults);
  } else {
    const WriteGraph writer{rows_of(std::get<Graph>(network.edges))};
    convert(rows, scale, writer, network.leak.data(), flag);
  }
  sum_sources(network.border, -scale, rows.values, network.leak);

  const std::vector<int> found = to_host(flags);
  if (stencil != nullptr) stencil->symmetric = found[faults] == 0;
  int worst = -1;
  for (int fault = 0; fault < faults; ++fault) worst = found[fault] != 0 ? fault : worst;
  switch (global_max(A.comm(), worst)) {
    case positive_couplings: return "it has large positive entries off the diagonal";
    case out_of_range: return "its diagonal spans more than single precision can";
    case bad_diagonal: return "a diagonal entry is not positive, or an entry is not finite";
    default: return "";
  }
}

}  // namespace flow3d::multigrid
