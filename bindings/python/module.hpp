#pragma once

// What the parts of flow3d._core share. The Python files in flow3d/ give it its manners.

#include <mpi.h>
#include <nanobind/nanobind.h>
#include <nanobind/ndarray.h>
#include <nanobind/stl/optional.h>
#include <nanobind/stl/string.h>
#include <nanobind/stl/vector.h>

#include <functional>

namespace flow3d::python {

namespace nb = nanobind;

/// Runs flow3d's work while other Python threads go on. They wait for it only if they call flow3d.
void without_gil(const std::function<void()>& work);

/// The same, for work that launches no kernel, and so may be on any thread.
void exclusively(const std::function<void()>& work);

/// From mpi4py's `py2f()`. Without one, each process works alone.
MPI_Comm communicator(std::optional<int> handle);

void define_solver(nb::module_& module);
void define_run(nb::module_& module);

}  // namespace flow3d::python
