// From CSR to the finest level: which entries go to the border, whether the rest has constant
// offsets, and then the values.

#include <algorithm>
#include <limits>
#include <map>

#include "solvers/multigrid/views.hpp"
#include "sparse/csr_view.hpp"

namespace flow3d::multigrid {
namespace kernels {

using Distances = Fixed<int, Stencil::axes>;

KOKKOS_INLINE_FUNCTION bool has_distance(const Distances& distances, int i, int j) {
  const int d = std::abs(j - i);
  return d == 0 || d == distances[0] || d == distances[1] || d == distances[2];
}

/// The m-th of some rows that are spread evenly, by the golden ratio, and fall on no pattern.
KOKKOS_INLINE_FUNCTION int sampled_row(unsigned m, int rows) {
  return static_cast<int>(std::uint64_t{m * 0x9E3779B9U} * rows >> 32U);
}

struct CsrRows : CsrView {
  /// With 0, no row is dense.
  CsrRows(const Matrix& A, int longest_ordinary_row)
      : CsrView(A), longest_ordinary(longest_ordinary_row) {}

  KOKKOS_FUNCTION int length(int i) const { return end(i) - begin(i); }
  KOKKOS_FUNCTION bool is_dense(int i) const {
    return longest_ordinary > 0 && length(i) > longest_ordinary;
  }
  KOKKOS_FUNCTION bool on_border(int i, int j) const {
    return j >= rows || is_dense(i) || is_dense(j) ||
           (stencil[2] > 0 && !has_distance(stencil, i, j));
  }

  int longest_ordinary;
  Distances stencil{};  ///< If given, the entries at other distances belong to the border.
};

/// The three commonest distances |j - i| in a sample of the rows. They ascend, after a 0 for each
/// that is missing.
Distances sample_distances(const Space& space, const CsrRows& A, Arena& arena) {
  constexpr int sampled_rows = 32;
  constexpr int width = Stencil::arms + 1;
  if (A.rows == 0) return {};
  const Array<int> sample = arena.take<int>("multigrid::distances", sampled_rows * width);
  const auto distance = view(sample);
  device::parallel_for(
      "multigrid::sample_distances", range(space, sample.size()), KOKKOS_LAMBDA(int m) {
        const int i = sampled_row(m / width, A.rows);
        const int k = m % width;
        const int j = k < A.length(i) ? A.columns(A.begin(i) + k) : i;
        distance(m) = A.on_border(i, j) ? 0 : std::abs(j - i);
      });

  std::map<int, int> counts;
  for (const int found : to_host(sample)) counts[found] += found > 0 ? 1 : 0;
  Distances distances{};
  for (int& commonest : distances.values) {
    const auto most = std::max_element(counts.begin(), counts.end(),
                                       [](auto a, auto b) { return a.second < b.second; });
    if (std::exchange(most->second, 0) > 0) commonest = most->first;
  }
  std::sort(std::begin(distances.values), std::end(distances.values));
  return distances;
}

enum Count { dense_entries, ghost_entries, off_stencil_entries, counts };

Sums<counts> count_entries(const Space& space, const CsrRows& A, Distances distances,
                           Arena& arena) {
  return sum_over<counts>(
      "multigrid::count_entries", space, A.rows, arena, KOKKOS_LAMBDA(int i, Sums<counts>& count) {
        if (A.is_dense(i)) {
          count[dense_entries] += A.length(i);
          return;
        }
        for (int k = A.begin(i); k < A.end(i); ++k) {
          const int j = A.columns(k);
          if (j >= A.rows) {
            count[ghost_entries] += 1;
          } else if (!has_distance(distances, i, j)) {
            if (!A.is_dense(j)) count[off_stencil_entries] += 1;
          }
        }
      });
}

std::vector<Link> list_border(const Space& space, const CsrRows& A, Arena& arena) {
  const Array<int> starts = arena.take<int>("border::starts", A.rows);
  const auto start = view(starts);
  int total = 0;
  device::parallel_scan(
      "multigrid::count_border", range(space, A.rows),
      KOKKOS_LAMBDA(int i, int& count, bool last_pass) {
        if (last_pass) start(i) = count;
        for (int k = A.begin(i); k < A.end(i); ++k) {
          if (A.columns(k) != i && A.on_border(i, A.columns(k))) ++count;
        }
      },
      total);

  const Array<Link> list = arena.take<Link>("border::links", total);
  const auto links = view(list);
  device::parallel_for(
      "multigrid::list_border", range(space, A.rows), KOKKOS_LAMBDA(int i) {
        for (int k = A.begin(i), next = start(i); k < A.end(i); ++k) {
          const int j = A.columns(k);
          if (j != i && A.on_border(i, j)) links(next++) = {i, j, k};
        }
      });
  return to_host(list);
}

SlicedEll room_for(const Space& space, const CsrRows& A, Arena& arena) {
  const Array<int> lengths = arena.take<int>("multigrid::room", A.rows);
  const auto room = view(lengths);
  device::parallel_for(
      "multigrid::row_lengths", range(space, A.rows),
      KOKKOS_LAMBDA(int i) { room(i) = A.is_dense(i) ? 0 : A.length(i); });
  return make_sliced_ell(space, lengths, arena);
}

/// Writes a stencil's rows as EllRows writes its own.
struct StencilWriter {
  struct Row {
    Fixed<int, Stencil::arms> to;
    Fixed<float, Stencil::arms> t;

    KOKKOS_FUNCTION void add(Edge edge) {
      for (int k = 0; k < Stencil::arms; ++k) t[k] = edge.to == to[k] ? edge.t : t[k];
    }
  };

  KOKKOS_FUNCTION Row open(int i) const {
    Row row;
    for (int k = 0; k < Stencil::arms; ++k) {
      row.to[k] = i + offsets[k];
      row.t[k] = no_entry;
    }
    return row;
  }

  KOKKOS_FUNCTION void close(int i, const Row& row) const {
    for (int k = 0; k < Stencil::arms; ++k) t(k, i) = row.t[k];
  }

  Fixed<int, Stencil::arms> offsets;
  View2D<float> t;
};

/// t_ij = -scale a_ij and s_i = scale sum_j a_ij. For a row of 7 it reads 88 bytes, and writes 28
/// to a stencil. It sets the flag of each SetupStatus that some row has.
template <class Writer>
void convert(const LevelMatrix& level, const CsrRows& A, double scale, const Writer& writer,
             const View<int>& flags) {
  constexpr double epsilon = std::numeric_limits<double>::epsilon();
  // Of a scaled diagonal entry. It leaves single precision room for residuals and their quotients.
  constexpr double widest_range = 1e24;
  const auto row_sum = view(level.row_sum);
  device::parallel_for(
      "multigrid::convert", range(level.space, A.rows), KOKKOS_LAMBDA(int i) {
        auto row = writer.open(i);
        double diagonal = 0;
        double sum = 0;
        for (int k = A.begin(i); k < A.end(i); ++k) {
          const int j = A.columns(k);
          const double a = scale * A.values(k);
          sum += a;
          if (j == i) {
            diagonal = a;
            continue;
          }
          // Subtracting from 0 never gives -0, which would mean no entry.
          if (!A.on_border(i, j)) row.add({j, 0 - static_cast<float>(a)});
        }
        writer.close(i, row);
        // Rounding must not make a closed reservoir leak.
        row_sum(i) = std::fabs(sum) > 4 * epsilon * diagonal ? static_cast<float>(sum) : 0;

        const auto flag = [&](SetupStatus fault) { flags(static_cast<int>(fault)) = 1; };
        if (!(diagonal > 0 && std::isfinite(sum))) flag(SetupStatus::bad_diagonal);
        if (diagonal > widest_range || diagonal < 1 / widest_range) flag(SetupStatus::out_of_range);
      });
}

/// Sets differ(0) if some t_ij is not t_ji.
void compare_arms(const Space& space, const StencilRows& rows, const View<int>& differ) {
  device::parallel_for(
      "multigrid::compare_arms", range(space, rows.nodes), KOKKOS_LAMBDA(int i) {
        if (differ(0) != 0) return;
        const auto row = rows[i];
        for (int k = 0; k < Stencil::axes; ++k) {
          if (row[k].to == i) continue;
          const Edge back{i, rows.t(rows.first[k + Stencil::axes] + row[k].to)};
          if (back.t != row[k].t || exists(back) != exists(row[k])) differ(0) = 1;
        }
      });
}

}  // namespace kernels

/// A stencil leaves a few other entries, such as those across faults, to the border. That is set up
/// on the host, at 0.3 us an entry, where a GPU's whole setup and solve take 0.01 us a row.
constexpr int rows_per_stray_entry = config::has_gpu ? 500 : 16;

LevelMatrix take_pattern(const Matrix& A, Format format, Arena& arena) {
  using namespace kernels;
  LevelMatrix level;
  level.space = A.space;
  level.nodes = A.rows.owned();
  level.row_sum = arena.take<float>("multigrid::row_sum", level.nodes);

  int longest = std::max(64, 8 * static_cast<int>(A.values.size() / std::max(level.nodes, 1)));
  const Distances distances = sample_distances(A.space, {A, longest}, arena);
  Sums<counts> count = count_entries(A.space, {A, longest}, distances, arena);
  // The border is sorted on the host, so a graph with many hubs gives it only the largest.
  if (count[dense_entries] > 100'000 && count[off_stencil_entries] > 0)
    count = count_entries(A.space, {A, longest *= 4}, distances, arena);
  level.longest_ordinary_row = count[dense_entries] > 0 ? longest : 0;
  CsrRows rows(A, level.longest_ordinary_row);
  const bool is_stencil =
      format == Format::fastest && count[off_stencil_entries] * rows_per_stray_entry <= level.nodes;
  level.has_stray_entries = is_stencil && count[off_stencil_entries] > 0;
  if (level.has_stray_entries) rows.stencil = distances;
  const bool has_border =
      level.has_stray_entries || count[dense_entries] + count[ghost_entries] > 0;
  level.border = make_border(
      A.space, A.halo, has_border ? list_border(A.space, rows, arena) : std::vector<Link>(), arena);

  if (!is_stencil) {
    level.edges = room_for(A.space, rows, arena);
    return level;
  }
  Stencil stencil;
  for (int k = 0; k < Stencil::axes; ++k) {
    stencil.offsets[k] = -distances[k];
    stencil.offsets[k + Stencil::axes] = distances[k];
  }
  stencil.t = arena.take<float>("multigrid::stencil", level.row_sum.size() * Stencil::arms);
  level.edges = stencil;
  return level;
}

double choose_scale(const Matrix& A, Arena& arena) {
  const CsrView a(A);
  constexpr int samples = 64;
  const Sums<2> logarithms = sum_over<2>(
      "multigrid::sample_scale", A.space, a.rows > 0 ? samples : 0, arena,
      KOKKOS_LAMBDA(int m, Sums<2>& sums) {
        const int i = kernels::sampled_row(m, a.rows);
        for (int k = a.begin(i); k < a.end(i); ++k) {
          if (a.columns(k) != i || !(a.values(k) > 0 && std::isfinite(a.values(k)))) continue;
          sums[0] += std::log2(a.values(k));
          sums[1] += 1;
        }
      });
  const double count = std::max(global_sum(A.comm(), logarithms[1]), 1.0);
  return std::exp2(-std::round(global_sum(A.comm(), logarithms[0]) / count));
}

SetupStatus take_values(const Matrix& A, double scale, LevelMatrix& level, Arena& arena) {
  using namespace kernels;
  CsrRows rows(A, level.longest_ordinary_row);
  // The first flag, which no fault has, says whether a stencil is unsymmetric.
  const Array<int> all_flags =
      arena.take<int>("multigrid::flags", static_cast<int>(SetupStatus::bad_diagonal) + 1);
  const auto flags = view(all_flags);
  device::parallel_for(
      "multigrid::clear_flags", range(A.space, flags.size()),
      KOKKOS_LAMBDA(int k) { flags(k) = 0; });

  Stencil* stencil = std::get_if<Stencil>(&level.edges);
  if (stencil != nullptr) {
    if (level.has_stray_entries)
      std::copy_n(&stencil->offsets[Stencil::axes], Stencil::axes, rows.stencil.values);
    convert(level, rows, scale, StencilWriter{stencil->offsets, view(stencil->t, level.nodes)},
            flags);
    stencil->symmetric = false;
    compare_arms(A.space, StencilRows(*stencil), flags);
  } else {
    convert(level, rows, scale, EllRows(std::get<SlicedEll>(level.edges)), flags);
    if constexpr (!config::has_gpu) {
      if (level.diagonals)
        refresh_diagonals(A.space, std::get<SlicedEll>(level.edges), *level.diagonals);
    }
  }
  sum_sources(A.space, level.border, -scale, A.values, level.row_sum);

  const std::vector<int> found = to_host(all_flags);
  if (stencil != nullptr) stencil->symmetric = found[0] == 0;
  int worst = static_cast<int>(found.size()) - 1;
  while (worst > 0 && found[worst] == 0) --worst;
  return static_cast<SetupStatus>(global_max(A.comm(), worst));
}

}  // namespace flow3d::multigrid
