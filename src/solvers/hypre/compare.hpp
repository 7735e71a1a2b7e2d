#pragma once

// Checks that the loaded hypre matches its headers. Builds with different index widths or precision
// export the same symbols, so a wrong one links and loads. CMake's configure step also compiles
// this header, so it includes nothing from flow3d.

#include <_hypre_utilities.h>

#include <array>
#include <numeric>
#include <string>

namespace flow3d::hypre {

/// The library's size of a type, in bits. Swapping the first two elements of an array whose bytes
/// are numbered brings the number of the second element's first byte to the front.
template <class T>
int bits_in_library(void (*swap)(T*, HYPRE_Int, HYPRE_Int)) {
  alignas(32) std::array<unsigned char, 64> bytes{};
  std::iota(bytes.begin(), bytes.end(), 0);
  swap(reinterpret_cast<T*>(bytes.data()), 0, 1);
  return 8 * bytes[0];
}

template <class T>
std::string compare_bits(void (*swap)(T*, HYPRE_Int, HYPRE_Int), const std::string& what,
                         const std::string& options) {
  const int bits = bits_in_library(swap);
  if (bits == 8 * sizeof(T)) return "";
  return "its " + what + " is " + std::to_string(bits) + " bits, and theirs is " +
         std::to_string(8 * sizeof(T)) +
         ". Use one installation for both, or rebuild it with their " + options;
}

/// Describes any mismatch of library and headers, with its fix; else empty. Does not start hypre.
inline std::string compare_with_headers() {
  for (const std::string& mismatch :
       {compare_bits(hypre_swap, "local index width", "HYPRE_ENABLE_BIGINT"),
        compare_bits(hypre_BigSwap, "global index width",
                     "HYPRE_ENABLE_MIXEDINT and HYPRE_ENABLE_BIGINT"),
        compare_bits(hypre_swap_c, "precision",
                     "HYPRE_ENABLE_SINGLE, HYPRE_ENABLE_LONG_DOUBLE and HYPRE_ENABLE_COMPLEX")}) {
    if (!mismatch.empty()) return mismatch;
  }

  // flow3d reads hypre's structs, which change between releases.
  HYPRE_Int major = 0;
  HYPRE_Int minor = 0;
  HYPRE_Int patch = 0;
  HYPRE_Int release = 0;
  HYPRE_VersionNumber(&major, &minor, &patch, &release);
  if (release / 100 == HYPRE_RELEASE_NUMBER / 100) return "";
  return "it is release " + std::to_string(major) + "." + std::to_string(minor) +
         ", and they are " HYPRE_RELEASE_VERSION ". Use one installation for both";
}

}  // namespace flow3d::hypre
