#pragma once

#include <string>
#include <vector>

#include "doctor/objects.hpp"

namespace flow3d::doctor {

/// Which of the two incompatible interfaces of MPI a file was compiled for. MPICH's is also that of
/// Intel MPI, Cray MPICH and MVAPICH.
enum class MpiFamily { none, mpich, open_mpi };

std::string to_string(MpiFamily family);

/// What the doctor needs to know of one program, library, archive or object.
struct Binary {
  std::string path;
  Owner owner = Owner::unknown;
  Linkage linkage;
  std::vector<GpuObject> objects;
  bool has_lto_objects = false;  ///< Made with -flto, which hides their GPU code until linking.
  bool loads_kernels = false;    ///< It hands GPU code or source to CUDA as it runs.
  bool is_mpi = false;           ///< It is an MPI, or holds one.
  MpiFamily mpi_family = MpiFamily::none;
  int blas_bits = 0;  ///< If it is a shared BLAS, the width of its integers.
};

/// A file that cannot be read is bad input. NVIDIA's libraries are large, and one object that fits
/// settles their verdict, so `enough` can cut those short.
Binary read_binary(const std::string& path, const Enough& enough = {});

}  // namespace flow3d::doctor
