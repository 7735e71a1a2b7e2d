#include "doctor/binary.hpp"

#include <fmt/core.h>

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

void read_member(Elf* elf, const std::string& member, Binary& binary) {
  for (GpuObject& object : read_gpu_objects(elf)) {
    if (!member.empty()) object.source = member;
    binary.objects.push_back(std::move(object));
  }
  if (is_linked(elf)) binary.linkage = read_linkage(elf);
  // A shared library shows its MPI in the short table, where a program need not.
  for_each_symbol(elf, Symbols::dynamic, [&](const Symbol& symbol) { note_mpi(symbol, binary); });
  if (!binary.linkage.soname.empty()) return;
  for_each_symbol(elf, Symbols::all, [&](const Symbol& symbol) { note_mpi(symbol, binary); });
}

}  // namespace

std::string to_string(MpiFamily family) {
  return std::array{"", "MPICH", "Open MPI"}.at(static_cast<int>(family));
}

Binary read_binary(const std::string& path) {
  Binary binary;
  binary.path = path;
  try {
    for_each_elf(path,
                 [&](Elf* elf, const std::string& member) { read_member(elf, member, binary); });
  } catch (const Error& error) {
    throw bad_input(fmt::format("cannot read {}: {}", path, error.what()));
  }

  const std::string& soname = binary.linkage.soname;
  binary.owner =
      owner_of_file(soname.empty() ? std::filesystem::path(path).filename().string() : soname);
  if (binary.owner == Owner::nvidia) {
    for (GpuObject& object : binary.objects) object.owner = Owner::nvidia;
  }
  return binary;
}

}  // namespace flow3d::doctor
