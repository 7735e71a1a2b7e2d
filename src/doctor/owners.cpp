#include "doctor/owners.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <initializer_list>
#include <map>

#include "core/text.hpp"

namespace flow3d::doctor {
namespace {

bool starts_with_any(std::string_view name, std::initializer_list<std::string_view> beginnings) {
  return std::any_of(beginnings.begin(), beginnings.end(),
                     [&](std::string_view beginning) { return starts_with(name, beginning); });
}

/// From the outermost name of a mangled symbol on. A kernel's stub counts as the kernel.
std::string_view outermost_name(std::string_view symbol) {
  for (const std::string_view mark : {"_Z", "__device_stub__Z"}) {
    if (!starts_with(symbol, mark)) break;
    symbol.remove_prefix(
        std::min(symbol.find_first_not_of("ZLNK0123456789", mark.size()), symbol.size()));
  }
  return symbol;
}

/// Only advice depends on these names. A card that is not here gets a vaguer sentence.
std::string kokkos_option(int capability) {
  // By the first card of each generation.
  const std::map<int, const char*> names{{0, "<generation>"}, {70, "VOLTA"},        {75, "TURING"},
                                         {80, "AMPERE"},      {89, "ADA"},          {90, "HOPPER"},
                                         {100, "BLACKWELL"},  {130, "<generation>"}};
  return fmt::format("-DKokkos_ARCH_{}{}=ON", std::prev(names.upper_bound(capability))->second,
                     capability);
}

}  // namespace

std::string to_string(Owner owner) {
  return std::array{"", "flow3d", "hypre", "Kokkos", "Kokkos Kernels", "NVIDIA"}.at(
      static_cast<int>(owner));
}

Owner owner_of_file(std::string_view name) {
  if (starts_with(name, "libflow3d")) return Owner::flow3d;
  if (starts_with_any(name, {"libHYPRE", "libhypre"})) return Owner::hypre;
  if (starts_with_any(name, {"libkokkoskernels", "libtrilinos_kokkoskernels", "KokkosKernels_",
                             "KokkosBlas", "KokkosSparse"})) {
    return Owner::kokkos_kernels;
  }
  if (starts_with_any(name, {"libkokkos", "libtrilinos_kokkos", "Kokkos_"})) return Owner::kokkos;
  if (starts_with_any(name, {"libcublas", "libcuda.", "libcudadevrt", "libcudart", "libcudnn",
                             "libcudss", "libcufft", "libcufile", "libcupti", "libcurand",
                             "libcusolver", "libcusparse", "libcutensor", "libnccl", "libnpp",
                             "libnvidia-", "libnvinfer", "libnvjpeg", "libnvshmem"})) {
    return Owner::nvidia;
  }
  return Owner::unknown;
}

bool comes_with_the_driver(std::string_view name) {
  return starts_with_any(name, {"libcuda.so", "libnvidia-"});
}

bool is_hidden_by_nvidia(std::string_view symbol) { return owner_of_file(symbol) == Owner::nvidia; }

Owner owner_of_symbol(std::string_view symbol) {
  const std::string_view name = outermost_name(symbol);
  if (starts_with_any(name, {"hypre_", "hypreGPUKernel_", "hypreDevice_"})) return Owner::hypre;
  return starts_with(name, "flow3d") ? Owner::flow3d : Owner::unknown;
}

std::string how_to_rebuild(Owner owner, int capability) {
  switch (owner) {
    case Owner::flow3d:
      return fmt::format(
          "Rebuild flow3d from a host-config that sets CMAKE_CUDA_ARCHITECTURES to {}", capability);
    case Owner::hypre:
      return fmt::format(
          "Rebuild hypre with -DHYPRE_CUDA_SM={0} -DCMAKE_CUDA_ARCHITECTURES={0} (its configure "
          "script: --with-gpu-arch={0}; Spack: cuda_arch={0})",
          capability);
    case Owner::kokkos:
      return fmt::format("Rebuild Kokkos with {} (Spack: cuda_arch={}), and all that uses it",
                         kokkos_option(capability), capability);
    case Owner::kokkos_kernels:
      return fmt::format("Rebuild Kokkos Kernels on a Kokkos built with {}",
                         kokkos_option(capability));
    case Owner::nvidia:
      return fmt::format("Install a release of this NVIDIA library that supports sm_{}",
                         capability);
    case Owner::unknown: break;
  }
  return fmt::format("Rebuild it with -DCMAKE_CUDA_ARCHITECTURES={0} (nvcc: -arch=sm_{0})",
                     capability);
}

}  // namespace flow3d::doctor
