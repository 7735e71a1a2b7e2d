#include "doctor/binary.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <filesystem>

#include "core/error.hpp"
#include "core/text.hpp"

namespace flow3d::doctor {
namespace {

void note_mpi(const Symbol& symbol, Binary& binary) {
  // A profiler defines MPI_Init too, but only an MPI defines the name that the profiler calls.
  if (symbol.name == "PMPI_Init" && symbol.section != 0) binary.is_mpi = true;
  // Open MPI's handles are addresses of its own objects, and MPICH's are plain numbers.
  if (starts_with(symbol.name, "ompi_mpi_")) {
    binary.mpi_family = MpiFamily::open_mpi;
  } else if (symbol.name == "MPI_Allreduce" || symbol.name == "MPI_Bcast") {
    binary.mpi_family = std::max(binary.mpi_family, MpiFamily::mpich);
  }
}

bool is_call_to_load_kernels(const Symbol& symbol) {
  constexpr std::array calls{"cuModuleLoad", "cuLibraryLoad", "cudaLibraryLoad", "nvrtcCompile"};
  return symbol.section == 0 && std::any_of(calls.begin(), calls.end(), [&](const char* call) {
           return starts_with(symbol.name, call);
         });
}

void read_member(Elf* elf, const std::string& member, const Enough& enough, Binary& binary) {
  if (elf == nullptr) {
    binary.has_lto_objects = true;  // Clang's are not even ELF.
    return;
  }
  if (is_linked(elf)) binary.linkage = read_linkage(elf);
  const std::string& soname = binary.linkage.soname;
  if (!soname.empty()) binary.owner = owner_of_file(soname);

  const bool nvidia = binary.owner == Owner::nvidia;
  for (GpuObject& object : nvidia ? list_gpu_objects(elf, enough) : read_gpu_objects(elf)) {
    if (!member.empty()) object.source = member;
    if (nvidia) object.owner = Owner::nvidia;
    binary.objects.push_back(std::move(object));
  }

  const auto note = [&](const Symbol& symbol) {
    note_mpi(symbol, binary);
    if (is_call_to_load_kernels(symbol)) binary.loads_kernels = true;
    // Only its name tells a BLAS's width: libblas64, libopenblas64, libmkl_intel_ilp64.
    if (symbol.name == "daxpy_" && symbol.section != 0 && !soname.empty()) {
      binary.blas_bits = soname.find("64") < soname.find(".so") ? 64 : 32;
    }
    if (symbol.name == "__gnu_lto_slim" && !is_linked(elf)) binary.has_lto_objects = true;
  };
  // A shared library shows its MPI in the short table, where a program need not.
  for_each_symbol(elf, Symbols::dynamic, note);
  if (soname.empty()) for_each_symbol(elf, Symbols::all, note);
}

}  // namespace

std::string to_string(MpiFamily family) {
  return std::array{"", "MPICH", "Open MPI"}.at(static_cast<int>(family));
}

Binary read_binary(const std::string& path, const Enough& enough) {
  Binary binary;
  binary.path = path;
  binary.owner = owner_of_file(std::filesystem::path(path).filename().string());
  try {
    for_each_elf(path, [&](Elf* elf, const std::string& member) {
      read_member(elf, member, enough, binary);
    });
  } catch (const Error& error) {
    throw bad_input(fmt::format("cannot read {}: {}", path, error.what()));
  }
  return binary;
}

}  // namespace flow3d::doctor
