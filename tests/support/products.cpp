#include "support/products.hpp"

#include "runtime/collective.hpp"

namespace flow3d {
namespace {

/// The entries of the rows of B that are ghosts in the halo.
std::vector<Entry> fetch_ghost_rows(const Matrix& B, const std::vector<Entry>& own,
                                    const Halo& halo) {
  std::vector<std::vector<GlobalIndex>> wanted(B.rows.ranks());
  for (const GlobalIndex row : halo.ghosts()) wanted[B.rows.owner(row)].push_back(row);
  const ByRank<GlobalIndex> asked = all_to_all(B.comm(), wanted);

  const std::vector<int> offsets = to_host(B.offsets);
  std::vector<std::vector<Entry>> replies(B.rows.ranks());
  for (int rank = 0; rank < B.rows.ranks(); ++rank) {
    for (int k = asked.offsets[rank]; k < asked.offsets[rank + 1]; ++k) {
      const GlobalIndex i = asked.items[k] - B.rows.first();
      replies[rank].insert(replies[rank].end(), own.begin() + offsets[i],
                           own.begin() + offsets[i + 1]);
    }
  }
  return all_to_all(B.comm(), replies).items;
}

}  // namespace

Matrix transpose(const Matrix& A) {
  std::vector<Entry> entries = local_transpose(A);
  for (Entry& entry : entries) {
    entry.row = A.halo->to_global(static_cast<int>(entry.row));
    entry.column += A.rows.first();
  }
  return make_matrix(A.space, A.halo->distribution(), A.rows, entries);
}

Matrix product(const Matrix& A, const Matrix& B) {
  // The rows of B that this rank's rows of A reach, as a matrix of this rank alone.
  std::vector<Entry> reached = entries_of(B);
  const std::vector<Entry> fetched = fetch_ghost_rows(B, reached, *A.halo);
  reached.insert(reached.end(), fetched.begin(), fetched.end());

  const Distribution& columns = B.halo->distribution();
  std::vector<GlobalIndex> ghosts;
  for (const Entry& entry : reached) {
    if (!columns.owns(entry.column)) ghosts.push_back(entry.column);
  }
  const Halo numbering(columns, std::move(ghosts));
  for (Entry& entry : reached) {
    entry = {A.halo->to_local(entry.row), numbering.to_local(entry.column), entry.value};
  }
  const Matrix local_B =
      make_matrix(A.space, distribute(MPI_COMM_SELF, A.halo->owned_and_ghosts()),
                  distribute(MPI_COMM_SELF, numbering.owned_and_ghosts()), reached);

  std::vector<Entry> entries = local_product(A, local_B);
  for (Entry& entry : entries) {
    entry.row += A.rows.first();
    entry.column = numbering.to_global(static_cast<int>(entry.column));
  }
  return make_matrix(A.space, A.rows, columns, entries);
}

Matrix galerkin_product(const Matrix& A, const Matrix& P) {
  return product(transpose(P), product(A, P));
}

}  // namespace flow3d
