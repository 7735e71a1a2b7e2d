#pragma once

// The objects with GPU code that went into an ELF file.

#include <string>
#include <vector>

#include "doctor/elf.hpp"
#include "doctor/fatbin.hpp"
#include "doctor/owners.hpp"

namespace flow3d::doctor {

/// The driver chooses an image for each of these on its own, so one misfit is enough to fail.
struct GpuObject {
  Code code;
  /// Its source file, and one of its kernels; empty where symbols do not tell.
  std::string source, kernel;
  Owner owner = Owner::unknown;

  enum class Role {
    ordinary,
    relocatable,    ///< An input of the device linker.
    device_linked,  ///< Its output.
  } role = Role::ordinary;
  bool empty = false;  ///< It has no kernel, as in the object that nvcc adds to whatever it links.
};

std::vector<GpuObject> read_gpu_objects(Elf* elf);

/// Without their names, or which of them are device-linked; and only until `enough` says so.
std::vector<GpuObject> list_gpu_objects(Elf* elf, const Enough& enough);

}  // namespace flow3d::doctor
