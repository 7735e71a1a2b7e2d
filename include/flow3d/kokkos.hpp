#pragma once

// Kokkos views and matrices as flow3d's solver takes them, without a copy. Only addresses pass, so
// the Kokkos here may be any release.

#include <Kokkos_Core.hpp>

#include <KokkosSparse_CrsMatrix.hpp>
#include <flow3d/solver.hpp>

namespace flow3d {

template <class... Properties>
auto span_of(const Kokkos::View<Properties...>& view) {
  using View = Kokkos::View<Properties...>;
  using Owner = typename View::memory_space::execution_space;
  static_assert(View::traits::rank == 1, "flow3d takes views of one dimension");
  if (view.span() > view.size()) {
    throw Error(ExitStatus::bad_input, "the view '" + view.label() +
                                           "' has gaps between its elements; copy it to one "
                                           "that has none");
  }
  constexpr bool host = Kokkos::SpaceAccessibility<Owner, Kokkos::HostSpace>::accessible;
  return Span<typename View::value_type>{view.data(), view.size(),
                                         host ? Memory::host : Memory::device};
}

/// This rank's rows, with global columns. The matrix must outlive the solver.
template <class... Parameters>
Csr csr_of(const KokkosSparse::CrsMatrix<Parameters...>& A) {
  return {span_of(A.graph.row_map), span_of(A.graph.entries), span_of(A.values)};
}

}  // namespace flow3d
