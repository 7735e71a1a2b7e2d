#include <KokkosKernels_Handle.hpp>
#include <KokkosSparse_CrsMatrix.hpp>
#include <KokkosSparse_spgemm.hpp>

#include "runtime/kernels.hpp"
#include "support/products.hpp"

#if __has_include(<KokkosSparse_Utils.hpp>)
#include <KokkosSparse_Utils.hpp>
namespace utilities = KokkosSparse::Impl;
#else
#include <KokkosKernels_SparseUtils.hpp>
namespace utilities = KokkosKernels::Impl;
#endif

namespace flow3d {
namespace {

/// Kokkos Kernels allocates the results, so these matrices own their views.
using OwningMatrix = KokkosSparse::CrsMatrix<double, int, Device, void, int>;

OwningMatrix crs_matrix(const Matrix& A) {
  return {"flow3d::Matrix",
          A.rows.owned(),
          A.halo->owned_and_ghosts(),
          static_cast<int>(A.values.size()),
          view(A.values),
          view(A.offsets),
          view(A.columns)};
}

std::vector<Entry> list_entries(const OwningMatrix& A) {
  const Kokkos::HostSpace host;
  const auto offsets = Kokkos::create_mirror_view_and_copy(host, A.graph.row_map);
  const auto columns = Kokkos::create_mirror_view_and_copy(host, A.graph.entries);
  const auto values = Kokkos::create_mirror_view_and_copy(host, A.values);
  std::vector<Entry> entries;
  for (int i = 0; i < A.numRows(); ++i) {
    for (int k = offsets(i); k < offsets(i + 1); ++k) entries.push_back({i, columns(k), values(k)});
  }
  return entries;
}

}  // namespace

std::vector<Entry> local_transpose(const Matrix& A) {
  if (A.values.size() == 0) return {};
  OwningMatrix result;
  device::checked("KokkosSparse::transpose_matrix",
                  [&] { result = utilities::transpose_matrix(crs_matrix(A)); });
  return list_entries(result);
}

std::vector<Entry> local_product(const Matrix& A, const Matrix& B) {
  if (A.values.size() == 0 || B.values.size() == 0) return {};
  const OwningMatrix left = crs_matrix(A);
  const OwningMatrix right = crs_matrix(B);
  OwningMatrix result;

  KokkosKernels::Experimental::KokkosKernelsHandle<int, int, double, ExecutionSpace, MemorySpace,
                                                   MemorySpace>
      handle;
  handle.create_spgemm_handle(KokkosSparse::SPGEMM_KK);
  device::checked("KokkosSparse::spgemm", [&] {
    KokkosSparse::spgemm_symbolic(handle, left, false, right, false, result);
    KokkosSparse::spgemm_numeric(handle, left, false, right, false, result);
  });
  return list_entries(result);
}

}  // namespace flow3d
