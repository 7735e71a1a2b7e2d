#pragma once

// For files with kernels: loops that use a CPU's vector instructions.
//
// flow3d is built for the oldest x86-64 processors, so these loops are compiled a second time for
// AVX2, and chosen while it runs. Neither copy fuses or reorders arithmetic, so both give the same
// bits.

#include "runtime/kernels.hpp"

/// Before a loop: its iterations do not depend on each other.
#if FLOW3D_HAS_GPU
#define FLOW3D_INDEPENDENT
#elif defined(__clang__)
#define FLOW3D_INDEPENDENT _Pragma("clang loop vectorize(assume_safety)")
#else
#define FLOW3D_INDEPENDENT _Pragma("GCC ivdep")
#endif

/// Before a short loop: it is unrolled, so that a GPU can keep the arrays that it indexes in
/// registers.
#ifdef __CUDA_ARCH__
#define FLOW3D_UNROLL _Pragma("unroll")
#else
#define FLOW3D_UNROLL
#endif

namespace flow3d {

#if !FLOW3D_HAS_GPU
#ifdef __x86_64__
/// The body is inlined, and so compiled for AVX2 too.
template <class Body>
__attribute__((target("avx2"), flatten)) void call_with_avx2(Body body, int first, int end) {
  body(first, end);
}
#endif

/// body(first, end) for blocks of this size that cover the indices from 0 up to count. Each call
/// has its own copy of the body, which the compiler can keep in registers.
template <class Body>
void for_each_block(const std::string& label, const Space& space, int count, int size,
                    const Body& body) {
  device::parallel_for(label, range(space, divide_up(count, size)), [&](int block) {
    const int first = block * size;
    const int end = first + std::min(size, count - first);
#ifdef __x86_64__
    if (space.wide_vectors && __builtin_cpu_supports("avx2"))
      return call_with_avx2(body, first, end);
#endif
    Body{body}(first, end);
  });
}
#endif

/// body(i) for i from 0 up to count, where no iteration reads what another writes.
template <class Body>
void simd_for(const std::string& label, const Space& space, int count, const Body& body) {
#if FLOW3D_HAS_GPU
  device::parallel_for(label, range(space, count), body);
#else
  for_each_block(label, space, count, 1024, [body](int first, int end) {
    FLOW3D_INDEPENDENT for (int i = first; i < end; ++i) body(i);
  });
#endif
}

}  // namespace flow3d
