#include "sparse/import.hpp"

#include <algorithm>

#include "core/error.hpp"
#include "runtime/loops.hpp"

namespace flow3d {
namespace kernels {

GlobalIndex read(const RawIndices& indices, int k) {
  const Array<GlobalIndex> value("import::value", 1);
  GlobalIndex* to = value.data();
  for_each(
      "import::read", 1, KOKKOS_LAMBDA(int /*once*/) { *to = indices[k]; });
  return to_host(value).front();
}

void check_offsets(const RawIndices& offsets, GlobalIndex entries, const Distribution& rows) {
  const int n = rows.owned();
  const int count = static_cast<int>(offsets.size);
  const int bad = first_where(
      "import::check_offsets", count, KOKKOS_LAMBDA(int i) {
        const bool rises = i == 0 ? offsets[0] == 0 : offsets[i] >= offsets[i - 1];
        return !rises || (i == n ? offsets[i] != entries : offsets[i] > entries);
      });
  if (bad == count && (count > 0 || entries == 0)) return;
  const std::string found =
      count == 0 ? "there are no offsets"
                 : "offsets[" + std::to_string(bad) + "] is " + std::to_string(read(offsets, bad));
  throw bad_input("on rank " + std::to_string(rows.rank) + ", " + found +
                  "; they must rise from 0 to that rank's " + std::to_string(entries) + " entries");
}

Array<int> narrowed(const RawIndices& offsets) {
  if (offsets.size == 0) return to_device("matrix::offsets", std::vector<int>{0});
  if (offsets.bytes == sizeof(int)) {
    return Array<int>::borrowed(static_cast<int*>(const_cast<void*>(offsets.data)), offsets.size);
  }
  Array<int> narrow("matrix::offsets", offsets.size);
  int* to = narrow.data();
  for_each(
      "import::narrow", static_cast<int>(offsets.size),
      KOKKOS_LAMBDA(int i) { to[i] = static_cast<int>(offsets[i]); });
  return narrow;
}

/// The given columns, in the order in which the matrix will have them.
struct Columns {
  const int* offsets;
  RawIndices given;
  const int* sources;

  KOKKOS_FUNCTION GlobalIndex operator[](int k) const {
    return given[sources != nullptr ? sources[k] : k];
  }
};

struct Place {
  GlobalIndex row, column;
};

/// The first entry k that is_bad(k, whether it begins its row).
template <class IsBad>
std::optional<Place> first_entry(const Columns& columns, const Distribution& rows, IsBad is_bad) {
  const int row = first_where(
      "import::first_row", rows.owned(), KOKKOS_LAMBDA(int i) {
        for (int k = columns.offsets[i]; k < columns.offsets[i + 1]; ++k) {
          if (is_bad(k, k == columns.offsets[i])) return true;
        }
        return false;
      });
  if (row == rows.owned()) return std::nullopt;

  const Array<GlobalIndex> found("import::column", 1);
  GlobalIndex* column = found.data();
  for_each(
      "import::first_column", 1, KOKKOS_LAMBDA(int /*once*/) {
        int k = columns.offsets[row];
        while (!is_bad(k, k == columns.offsets[row])) ++k;
        *column = columns[k];
      });
  return Place{rows.first() + row, to_host(found).front()};
}

struct IsOutside {
  Columns columns;
  GlobalIndex total;

  KOKKOS_FUNCTION bool operator()(int k, bool /*begins_row*/) const {
    return columns[k] < 0 || columns[k] >= total;
  }
};

struct IsOutOfOrder {
  Columns columns;

  KOKKOS_FUNCTION bool operator()(int k, bool begins_row) const {
    return !begins_row && columns[k] <= columns[k - 1];
  }
};

/// By Shell's method, which needs no room, and does well enough on the odd long row.
Array<int> sort_rows(const Columns& columns, int rows) {
  Array<int> sources("import::sources", columns.given.size);
  int* all = sources.data();
  for_each(
      "import::sort_rows", rows, KOKKOS_LAMBDA(int i) {
        int* row = all + columns.offsets[i];
        const int length = columns.offsets[i + 1] - columns.offsets[i];
        for (int k = 0; k < length; ++k) row[k] = columns.offsets[i] + k;
        int gap = 1;
        while (gap < length / 3) gap = 3 * gap + 1;
        for (; gap > 0; gap /= 3) {
          for (int k = gap; k < length; ++k) {
            const int entry = row[k];
            int m = k;
            for (; m >= gap && columns[row[m - gap]] > columns[entry]; m -= gap) {
              row[m] = row[m - gap];
            }
            row[m] = entry;
          }
        }
      });
  return sources;
}

std::vector<GlobalIndex> list_ghosts(const RawIndices& columns, const Distribution& rows) {
  if (rows.ranks() == 1) return {};
  const GlobalIndex first = rows.first();
  const GlobalIndex end = first + rows.owned();
  const Range entries(0, static_cast<int>(columns.size));
  int total = 0;
  device::parallel_reduce(
      "import::count_ghosts", entries,
      KOKKOS_LAMBDA(int k, int& count) {
        count += columns[k] < first || columns[k] >= end ? 1 : 0;
      },
      total);

  const Array<GlobalIndex> list("import::ghosts", total);
  GlobalIndex* ghosts = list.data();
  device::parallel_scan(
      "import::list_ghosts", entries, KOKKOS_LAMBDA(int k, int& count, bool last_pass) {
        if (first <= columns[k] && columns[k] < end) return;
        if (last_pass) ghosts[count] = columns[k];
        ++count;
      });
  return to_host(list);
}

Array<int> localised(const Columns& columns, const Halo& halo) {
  const GlobalIndex first = halo.distribution().first();
  const RawIndices& given = columns.given;
  if (first == 0 && halo.ghosts().empty() && given.bytes == sizeof(int) && !columns.sources) {
    return Array<int>::borrowed(static_cast<int*>(const_cast<void*>(given.data)), given.size);
  }
  Array<int> local("matrix::columns", given.size);
  const Array<GlobalIndex> ghost_columns = to_device("import::ghosts", halo.ghosts());
  const GlobalIndex* ghosts = ghost_columns.data();
  const int ghost_count = static_cast<int>(ghost_columns.size());
  const int owned = halo.owned();
  int* to = local.data();
  for_each(
      "import::localise", static_cast<int>(given.size), KOKKOS_LAMBDA(int k) {
        const GlobalIndex j = columns[k];
        to[k] = first <= j && j < first + owned
                    ? static_cast<int>(j - first)
                    : owned + partition_point(0, ghost_count, [&](int g) { return ghosts[g] < j; });
      });
  device::fence();
  return local;
}

}  // namespace kernels

void check_rank_size(GlobalIndex rows, GlobalIndex entries, int ranks) {
  constexpr GlobalIndex most = 1'800'000'000;  // Multigrid pads its rows.
  const GlobalIndex largest = std::max(rows, entries);
  const GlobalIndex needed = (largest - 1) / most + 1;
  if (needed <= ranks) return;
  throw bad_input(std::to_string(largest) + (rows > entries ? " rows" : " entries") +
                  " need at least " + std::to_string(needed) + " ranks, since one can count " +
                  std::to_string(most));
}

ImportedPattern import_pattern(MPI_Comm comm, const RawIndices& offsets,
                               const RawIndices& columns) {
  using namespace kernels;
  const int owned = std::max(static_cast<int>(offsets.size) - 1, 0);
  ImportedPattern pattern{{distribute(comm, owned), {}, {}, {}, {}}, {}};
  Matrix& A = pattern.matrix;
  Columns ordered{nullptr, columns, nullptr};
  const auto refuse = [](const Place& place, const std::string& reason) {
    return bad_input("row " + std::to_string(place.row) + " has the column " +
                     std::to_string(place.column) + reason);
  };

  collectively(comm, [&] {
    check_offsets(offsets, static_cast<GlobalIndex>(columns.size), A.rows);
    A.offsets = narrowed(offsets);
    ordered.offsets = A.offsets.data();
    if (const auto place = first_entry(ordered, A.rows, IsOutside{ordered, A.rows.total()})) {
      throw refuse(*place, ", but the ranks have " + std::to_string(A.rows.total()) +
                               " rows in all. Columns are global, and count from 0");
    }
    if (!first_entry(ordered, A.rows, IsOutOfOrder{ordered})) return;
    pattern.sources = sort_rows(ordered, owned);
    ordered.sources = pattern.sources.data();
    if (const auto place = first_entry(ordered, A.rows, IsOutOfOrder{ordered})) {
      throw refuse(*place, " twice; give their sum");
    }
  });
  A.halo = std::make_shared<const Halo>(A.rows, list_ghosts(columns, A.rows));
  A.columns = localised(ordered, *A.halo);
  return pattern;
}

}  // namespace flow3d
