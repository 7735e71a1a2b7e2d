#include "module.hpp"

#include <flow3d/solver.hpp>

#include <mutex>
#include <thread>

#include "core/config.hpp"
#include "core/error.hpp"
#include "runtime/device.hpp"
#include "runtime/runtime.hpp"

namespace flow3d::python {
namespace {

void raise_in_python(const std::exception_ptr& thrown, void* /*unused*/) {
  try {
    std::rethrow_exception(thrown);
  } catch (const Error& error) {
    if (PyErr_CheckSignals() != 0) return;  // Ctrl-C has stopped a run.
    const nb::object type =
        nb::module_::import_("flow3d._errors").attr("for_status")(static_cast<int>(error.status()));
    const std::string_view text = error.what();
    const nb::object message = nb::steal(
        PyUnicode_DecodeUTF8(text.data(), static_cast<Py_ssize_t>(text.size()), "replace"));
    PyErr_SetObject(type.ptr(), message.ptr());
  }
}

}  // namespace

void exclusively(const std::function<void()>& work) {
  static std::recursive_mutex one_at_a_time;  // A callback may use another solver.
  const nb::gil_scoped_release released;
  const std::lock_guard lock(one_at_a_time);
  work();
}

void without_gil(const std::function<void()>& work) {
  static const std::thread::id first = std::this_thread::get_id();
  if (std::this_thread::get_id() != first && device::backend() == "OpenMP")
    throw bad_input("a flow3d on OpenMP can be used only from the thread that first used it");
  exclusively(work);
}

MPI_Comm communicator(std::optional<int> handle) {
  return handle ? MPI_Comm_f2c(*handle) : MPI_COMM_SELF;
}

}  // namespace flow3d::python

NB_MODULE(_core, module) {
  using namespace flow3d;
  nanobind::set_leak_warnings(false);
  nanobind::register_exception_translator(python::raise_in_python);
  module.attr("version") = config::version;
  module.def("uses_gpu", uses_gpu, "Whether this build of flow3d computes on a GPU.");
  module.def("mpi_version", mpi_version);
  python::define_solver(module);
  python::define_run(module);
}
