#include "sparse/entries.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <numeric>
#include <tuple>

#include "core/error.hpp"
#include "runtime/collective.hpp"

namespace flow3d {
namespace {

std::vector<Entry> send_to_owners(const Distribution& rows, GlobalIndex column_count,
                                  const std::vector<Entry>& entries) {
  std::vector<std::vector<Entry>> outgoing(rows.ranks());
  collectively(rows.comm, [&] {
    for (const Entry& entry : entries) {
      if (entry.row < 0 || entry.row >= rows.total() || entry.column < 0 ||
          entry.column >= column_count) {
        throw bad_input(
            fmt::format("the entry ({}, {}), counted from 0, is outside a {} x {} matrix",
                        entry.row, entry.column, rows.total(), column_count));
      }
      outgoing[rows.owner(entry.row)].push_back(entry);
    }
  });
  return all_to_all(rows.comm, outgoing).items;
}

}  // namespace

Matrix make_matrix(const Distribution& rows, const Distribution& columns,
                   const std::vector<Entry>& entries) {
  std::vector<Entry> own = send_to_owners(rows, columns.total(), entries);

  std::vector<GlobalIndex> ghosts;
  for (const Entry& entry : own) {
    if (!columns.owns(entry.column)) ghosts.push_back(entry.column);
  }
  const auto halo = std::make_shared<const Halo>(columns, std::move(ghosts));

  for (Entry& entry : own) {
    entry = {entry.row - rows.first(), halo->to_local(entry.column), entry.value};
  }
  const auto before = [](const Entry& a, const Entry& b) {
    return std::tie(a.row, a.column) < std::tie(b.row, b.column);
  };
  std::stable_sort(own.begin(), own.end(), before);

  std::vector<int> offsets(rows.owned() + 1);
  std::vector<int> local_columns;
  std::vector<double> values;
  for (std::size_t k = 0; k < own.size(); ++k) {
    if (k > 0 && !before(own[k - 1], own[k])) {
      values.back() += own[k].value;
      continue;
    }
    ++offsets[own[k].row + 1];
    local_columns.push_back(static_cast<int>(own[k].column));
    values.push_back(own[k].value);
  }
  std::partial_sum(offsets.begin(), offsets.end(), offsets.begin());
  return {rows, halo, to_device("matrix::offsets", offsets),
          to_device("matrix::columns", local_columns), to_device("matrix::values", values)};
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
