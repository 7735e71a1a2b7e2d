#pragma once

#include <cstdint>

/// Marks a function that kernels call, in a header that plain C++ includes too.
#if defined(__CUDACC__) || defined(__HIPCC__)
#define FLOW3D_PORTABLE __host__ __device__ inline
#else
#define FLOW3D_PORTABLE inline
#endif

namespace flow3d {

/// Numbers a row or a cell among those of all ranks. Within one rank, indices are `int`.
using GlobalIndex = std::int64_t;

/// max(value, least). Unlike std::max it works in kernels, and unlike std::fmax it inlines on a
/// CPU.
template <class T>
FLOW3D_PORTABLE T at_least(T value, T least) {
  return value > least ? value : least;
}

/// A few values side by side. Unlike std::array, it can be used in a kernel.
template <class T, int N>
struct Fixed {
  T values[N];  // NOLINT(modernize-avoid-c-arrays)

  FLOW3D_PORTABLE T& operator[](int i) { return values[i]; }
  FLOW3D_PORTABLE const T& operator[](int i) const { return values[i]; }
};

}  // namespace flow3d
