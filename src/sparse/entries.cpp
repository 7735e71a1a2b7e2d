#include "sparse/entries.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <limits>
#include <numeric>
#include <tuple>

#include "core/error.hpp"
#include "runtime/collective.hpp"

namespace flow3d {
namespace {

/// Leaves each rank with the entries of its own rows.
void send_to_owners(const Distribution& rows, GlobalIndex column_count,
                    std::vector<Entry>& entries) {
  std::vector<std::vector<Entry>> outgoing(rows.ranks());
  collectively(rows.comm, [&] {
    auto kept = entries.begin();
    for (const Entry& entry : entries) {
      if (entry.row < 0 || entry.row >= rows.total() || entry.column < 0 ||
          entry.column >= column_count) {
        throw bad_input(
            fmt::format("the entry ({}, {}), counted from 0, is outside a {} x {} matrix",
                        entry.row, entry.column, rows.total(), column_count));
      }
      if (rows.owns(entry.row)) {
        *kept++ = entry;
      } else {
        outgoing[rows.owner(entry.row)].push_back(entry);
      }
    }
    entries.erase(kept, entries.end());
  });
  const std::vector<Entry> received = all_to_all(rows.comm, outgoing).items;
  entries.insert(entries.end(), received.begin(), received.end());
  collectively(rows.comm, [&] {
    if (entries.size() <= std::numeric_limits<int>::max()) return;
    throw bad_input(
        fmt::format("rank {} would own {} entries, more than it can count; use more ranks",
                    rows.rank, entries.size()));
  });
}

/// By counting, so each row keeps the order in which its entries came.
// NOLINTNEXTLINE(performance-unnecessary-value-param): it takes them over, to release them.
HostCsr sort_into_rows(const Distribution& rows, const Halo& halo, std::vector<Entry> entries) {
  HostCsr A{std::vector<int>(rows.owned() + 2), std::vector<int>(entries.size()),
            std::vector<double>(entries.size())};
  const GlobalIndex first = rows.first();
  for (const Entry& entry : entries) ++A.offsets[entry.row - first + 2];
  std::partial_sum(A.offsets.begin(), A.offsets.end(), A.offsets.begin());
  for (const Entry& entry : entries) {
    const int k = A.offsets[entry.row - first + 1]++;
    A.columns[k] = halo.to_local(entry.column);
    A.values[k] = entry.value;
  }
  A.offsets.pop_back();
  return A;
}

/// Sorts each row by column, and sums duplicate entries.
void tidy_rows(HostCsr& A) {
  std::vector<std::pair<int, double>> row;
  int kept = 0;
  for (std::size_t i = 0; i + 1 < A.offsets.size(); ++i) {
    row.clear();
    for (int k = A.offsets[i]; k < A.offsets[i + 1]; ++k)
      row.emplace_back(A.columns[k], A.values[k]);
    std::sort(row.begin(), row.end());  // By value too, so the sums do not depend on the partition.
    A.offsets[i] = kept;
    for (const auto& [column, value] : row) {
      if (kept > A.offsets[i] && A.columns[kept - 1] == column) {
        A.values[kept - 1] += value;
      } else {
        A.columns[kept] = column;
        A.values[kept++] = value;
      }
    }
  }
  A.offsets.back() = kept;
  A.columns.resize(kept);
  A.values.resize(kept);
}

}  // namespace

Matrix make_matrix(const Space& space, const Distribution& rows, const Distribution& columns,
                   std::vector<Entry> entries) {
  send_to_owners(rows, columns.total(), entries);
  std::vector<GlobalIndex> ghosts;
  for (const Entry& entry : entries) {
    if (!columns.owns(entry.column)) ghosts.push_back(entry.column);
  }
  const auto halo = std::make_shared<const Halo>(columns, std::move(ghosts));

  HostCsr A = sort_into_rows(rows, *halo, std::move(entries));
  tidy_rows(A);
  return {rows,
          halo,
          to_device("matrix::offsets", A.offsets),
          to_device("matrix::columns", A.columns),
          to_device("matrix::values", A.values),
          space};
}

std::vector<Entry> sum_at_owners(const Distribution& rows, GlobalIndex columns,
                                 std::vector<Entry> entries) {
  send_to_owners(rows, columns, entries);
  std::sort(entries.begin(), entries.end(), [](const Entry& a, const Entry& b) {
    return std::tie(a.row, a.column, a.value) < std::tie(b.row, b.column, b.value);
  });
  std::size_t kept = 0;
  for (const Entry& entry : entries) {
    if (kept > 0 && !comes_before(entries[kept - 1], entry)) {
      entries[kept - 1].value += entry.value;
    } else {
      entries[kept++] = entry;
    }
  }
  entries.resize(kept);
  return entries;
}

Vector make_vector(const Distribution& rows, std::vector<Entry> entries) {
  send_to_owners(rows, 1, entries);
  std::vector<double> values(rows.owned());
  for (const Entry& entry : entries) values[entry.row - rows.first()] += entry.value;
  return to_device("vector::values", values);
}

std::vector<Entry> entries_of(const Matrix& A) {
  const std::vector<int> offsets = to_host(A.offsets);
  const std::vector<int> columns = to_host(A.columns);
  const std::vector<double> values = to_host(A.values);
  std::vector<Entry> entries;
  entries.reserve(values.size());
  for (int i = 0; i < A.rows.owned(); ++i) {
    for (int k = offsets[i]; k < offsets[i + 1]; ++k) {
      entries.push_back({A.rows.first() + i, A.halo->to_global(columns[k]), values[k]});
    }
  }
  return entries;
}

}  // namespace flow3d
