#pragma once

// The verdict on one file's GPU code.

#include <set>
#include <string>
#include <vector>

#include "doctor/binary.hpp"
#include "doctor/platform.hpp"

namespace flow3d::doctor {

/// The objects of a file that were built for the same targets.
struct Group {
  Code code;
  int objects = 0;
  std::vector<std::string> names;  ///< Of those that have one.
  std::set<Owner> owners;          ///< Those that its symbols show, or else the file's.
  Verdict verdict = Verdict::unknown;
  Card card;  ///< The one on which it fares worst.
};

struct Library {
  std::string path;
  Owner owner = Owner::unknown;
  Code code;             ///< All that the file holds, whether or not the driver would load it.
  CudaVersion cuda = 0;  ///< The newest release that it is known to be built with.
  MpiFamily mpi_family = MpiFamily::none;
  bool is_mpi = false;
  int blas_bits = 0;
  std::vector<Group> groups;
  Verdict verdict = Verdict::no_gpu_code;  ///< That of the worst group.
};

Library examine(const Binary& binary, const Platform& platform);

/// Whether the driver is of an older major version than the CUDA that built the library, whose
/// runtime then refuses to start.
bool driver_is_too_old(const Library& library, const Platform& platform);

}  // namespace flow3d::doctor
