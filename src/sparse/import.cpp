#include "sparse/import.hpp"

#include <algorithm>

#include "core/error.hpp"
#include "runtime/kernels.hpp"

namespace flow3d {
namespace kernels {

/// The caller's 32-bit or 64-bit indices, counted from 0. The view of the other width is empty.
struct IndexView {
  explicit IndexView(const RawIndices& raw)
      : narrow(static_cast<const std::int32_t*>(raw.data), raw.bytes == 4 ? raw.size : 0),
        wide(static_cast<const std::int64_t*>(raw.data), raw.bytes == 4 ? 0 : raw.size),
        size(static_cast<int>(raw.size)),
        first(raw.first_index) {}

  KOKKOS_FUNCTION GlobalIndex operator()(int k) const {
    return (wide.size() > 0 ? wide(k) : narrow(k)) - first;
  }

  View<const std::int32_t> narrow;
  View<const std::int64_t> wide;
  int size, first;
};

bool needs_no_change(const RawIndices& indices) {
  return indices.bytes == sizeof(int) && indices.first_index == 0;
}

Array<int> borrowed(const RawIndices& indices) {
  return Array<int>::borrowed(static_cast<int*>(const_cast<void*>(indices.data)), indices.size);
}

GlobalIndex read(const Space& space, const IndexView& indices, int k) {
  const Array<GlobalIndex> value("import::value", 1);
  const auto to = view(value);
  device::parallel_for(
      "import::read", range(space, 1), KOKKOS_LAMBDA(int /*once*/) { to(0) = indices(k); });
  return to_host(value).front();
}

void check_offsets(const Space& space, const IndexView& offsets, GlobalIndex entries,
                   const Distribution& rows) {
  const int n = rows.owned();
  const int count = offsets.size;
  const int bad = first_where(
      "import::check_offsets", space, count, KOKKOS_LAMBDA(int i) {
        const bool rises = i == 0 ? offsets(0) == 0 : offsets(i) >= offsets(i - 1);
        return !rises || (i == n ? offsets(i) != entries : offsets(i) > entries);
      });
  if (bad == count && (count > 0 || entries == 0)) return;
  const int first = offsets.first;
  const std::string found = count == 0 ? "there are no offsets"
                                       : "offsets[" + std::to_string(bad + first) + "] is " +
                                             std::to_string(read(space, offsets, bad) + first);
  throw bad_input("on rank " + std::to_string(rows.rank) + ", " + found + "; they must rise from " +
                  std::to_string(first) + " to that rank's " + std::to_string(entries) +
                  " entries" + (first == 0 ? "" : " plus 1"));
}

Array<int> narrowed(const Space& space, const RawIndices& offsets) {
  if (offsets.size == 0) return to_device("matrix::offsets", std::vector<int>{0});
  if (needs_no_change(offsets)) return borrowed(offsets);
  Array<int> narrow("matrix::offsets", offsets.size);
  const IndexView from(offsets);
  const auto to = view(narrow);
  device::parallel_for(
      "import::narrow", range(space, offsets.size),
      KOKKOS_LAMBDA(int i) { to(i) = static_cast<int>(from(i)); });
  return narrow;
}

/// The given columns, in the order in which the matrix will have them.
struct Columns {
  View<const int> offsets;
  IndexView given;
  View<const int> sources;  ///< The sorting permutation; empty if the rows came sorted.

  KOKKOS_FUNCTION GlobalIndex operator()(int k) const {
    return given(sources.size() > 0 ? sources(k) : k);
  }
};

struct Place {
  GlobalIndex row, column;
};

/// The first entry k for which is_bad(k, whether k begins its row) holds.
template <class IsBad>
std::optional<Place> first_entry(const Space& space, const Columns& columns,
                                 const Distribution& rows, const IsBad& is_bad) {
  const int row = first_where(
      "import::first_row", space, rows.owned(), KOKKOS_LAMBDA(int i) {
        for (int k = columns.offsets(i); k < columns.offsets(i + 1); ++k) {
          if (is_bad(k, k == columns.offsets(i))) return true;
        }
        return false;
      });
  if (row == rows.owned()) return std::nullopt;

  const Array<GlobalIndex> found("import::column", 1);
  const auto column = view(found);
  device::parallel_for(
      "import::first_column", range(space, 1), KOKKOS_LAMBDA(int /*once*/) {
        int k = columns.offsets(row);
        while (!is_bad(k, k == columns.offsets(row))) ++k;
        column(0) = columns(k);
      });
  return Place{rows.first() + row, to_host(found).front()};
}

struct IsOutside {
  Columns columns;
  GlobalIndex total;

  KOKKOS_FUNCTION bool operator()(int k, bool /*begins_row*/) const {
    return columns(k) < 0 || columns(k) >= total;
  }
};

struct IsOutOfOrder {
  Columns columns;

  KOKKOS_FUNCTION bool operator()(int k, bool begins_row) const {
    return !begins_row && columns(k) <= columns(k - 1);
  }
};

/// Returns the permutation that sorts each row by column. Shell sort needs no extra memory, and is
/// fast enough for an occasional long row.
Array<int> sort_rows(const Space& space, const Columns& columns, int rows) {
  Array<int> sources("import::sources", columns.given.size);
  const auto all = view(sources);
  device::parallel_for(
      "import::sort_rows", range(space, rows), KOKKOS_LAMBDA(int i) {
        const auto row = [&](int k) -> int& { return all(columns.offsets(i) + k); };
        const int length = columns.offsets(i + 1) - columns.offsets(i);
        for (int k = 0; k < length; ++k) row(k) = columns.offsets(i) + k;
        int gap = 1;
        while (gap < length / 3) gap = 3 * gap + 1;
        for (; gap > 0; gap /= 3) {
          for (int k = gap; k < length; ++k) {
            const int entry = row(k);
            int m = k;
            for (; m >= gap && columns(row(m - gap)) > columns(entry); m -= gap) {
              row(m) = row(m - gap);
            }
            row(m) = entry;
          }
        }
      });
  return sources;
}

std::vector<GlobalIndex> list_ghosts(const Space& space, const IndexView& columns,
                                     const Distribution& rows) {
  if (rows.ranks() == 1) return {};
  const GlobalIndex first = rows.first();
  const GlobalIndex end = first + rows.owned();
  const Range entries = range(space, columns.size);
  int total = 0;
  device::parallel_reduce(
      "import::count_ghosts", entries,
      KOKKOS_LAMBDA(int k, int& count) {
        count += columns(k) < first || columns(k) >= end ? 1 : 0;
      },
      total);

  const Array<GlobalIndex> list("import::ghosts", total);
  const auto ghosts = view(list);
  device::parallel_scan(
      "import::list_ghosts", entries, KOKKOS_LAMBDA(int k, int& count, bool last_pass) {
        if (first <= columns(k) && columns(k) < end) return;
        if (last_pass) ghosts(count) = columns(k);
        ++count;
      });
  return to_host(list);
}

Array<int> localised(const Space& space, const Columns& columns, const Halo& halo) {
  const GlobalIndex first = halo.distribution().first();
  Array<int> local("matrix::columns", columns.given.size);
  const Array<GlobalIndex> ghost_columns = to_device("import::ghosts", halo.ghosts());
  const auto ghosts = view(ghost_columns);
  const int ghost_count = static_cast<int>(ghost_columns.size());
  const int owned = halo.owned();
  const auto to = view(local);
  device::parallel_for(
      "import::localise", range(space, local.size()), KOKKOS_LAMBDA(int k) {
        const GlobalIndex j = columns(k);
        to(k) = first <= j && j < first + owned
                    ? static_cast<int>(j - first)
                    : owned + partition_point(0, ghost_count, [&](int g) { return ghosts(g) < j; });
      });
  space.fence();  // Before the ghosts are released.
  return local;
}

}  // namespace kernels

void check_rank_size(GlobalIndex rows, GlobalIndex entries, int ranks) {
  constexpr GlobalIndex most = 1'800'000'000;  // Below 2^31, since multigrid pads its rows.
  const GlobalIndex largest = std::max(rows, entries);
  const GlobalIndex needed = (largest - 1) / most + 1;
  if (needed <= ranks) return;
  throw bad_input(std::to_string(largest) + (rows > entries ? " rows" : " entries") +
                  " need at least " + std::to_string(needed) + " ranks, since one can count " +
                  std::to_string(most));
}

ImportedPattern import_pattern(const Space& space, MPI_Comm comm, const RawIndices& offsets,
                               const RawIndices& columns) {
  using namespace kernels;
  const int owned = std::max(static_cast<int>(offsets.size) - 1, 0);
  ImportedPattern pattern{{distribute(comm, owned), {}, {}, {}, {}, space}, {}};
  Matrix& A = pattern.matrix;
  Columns ordered{{}, IndexView(columns), {}};
  const auto refuse = [&](const Place& place, const std::string& reason) {
    return bad_input("row " + std::to_string(place.row + columns.first_index) + " has the column " +
                     std::to_string(place.column + columns.first_index) + reason);
  };

  collectively(comm, [&] {
    check_offsets(space, IndexView(offsets), static_cast<GlobalIndex>(columns.size), A.rows);
    A.offsets = narrowed(space, offsets);
    ordered.offsets = view(A.offsets);
    if (const auto place =
            first_entry(space, ordered, A.rows, IsOutside{ordered, A.rows.total()})) {
      throw refuse(*place, ", but the ranks have " + std::to_string(A.rows.total()) +
                               " rows in all. Columns are global, and count from " +
                               std::to_string(columns.first_index));
    }
    if (!first_entry(space, ordered, A.rows, IsOutOfOrder{ordered})) return;
    pattern.sources = sort_rows(space, ordered, owned);
    ordered.sources = view(pattern.sources);
    if (const auto place = first_entry(space, ordered, A.rows, IsOutOfOrder{ordered})) {
      throw refuse(*place, " twice; give their sum");
    }
  });
  A.halo = std::make_shared<const Halo>(A.rows, list_ghosts(space, ordered.given, A.rows));
  const bool is_local = A.rows.first() == 0 && A.halo->ghosts().empty() &&
                        needs_no_change(columns) && pattern.sources.size() == 0;
  A.columns = is_local ? borrowed(columns) : localised(space, ordered, *A.halo);
  return pattern;
}

}  // namespace flow3d
