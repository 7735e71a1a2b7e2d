// flow3d::Solver on arrays that come by DLPack or the buffer protocol, without a copy.

#include <flow3d/solver.hpp>

#include "core/error.hpp"
#include "module.hpp"

namespace flow3d::python {
namespace {

template <class T>
using Elements = nb::ndarray<T, nb::c_contig>;
using AnyIndices = nb::ndarray<nb::ro, nb::ndim<1>, nb::c_contig>;

template <class... Traits>
Memory memory_of(const nb::ndarray<Traits...>& array) {
  const int device = array.device_type();
  if (device == nb::device::cpu::value || device == nb::device::cuda_host::value)
    return Memory::host;
  return Memory::device;
}

template <class T>
Span<T> span_of(const Elements<T>& array) {
  return {array.data(), array.size(), memory_of(array)};
}

Indices indices_of(const AnyIndices& array) {
  const auto as = [&](auto* data) {
    return Indices(
        Span<std::remove_pointer_t<decltype(data)>>{data, array.size(), memory_of(array)});
  };
  if (array.dtype() == nb::dtype<std::int32_t>())
    return as(static_cast<const std::int32_t*>(array.data()));
  if (array.dtype() == nb::dtype<std::int64_t>())
    return as(static_cast<const std::int64_t*>(array.data()));
  throw bad_input("the matrix's indices must be int32 or int64");
}

/// A Solver, with the arrays that it refers to.
class Bound {
 public:
  Bound(AnyIndices offsets, AnyIndices columns, Elements<const double> values,
        std::optional<int> comm, const std::string& backend, const std::string& method,
        const std::string& preconditioner, std::optional<int> block_size)
      : offsets_(std::move(offsets)), columns_(std::move(columns)), values_(std::move(values)) {
    SolverOptions options = options_named(backend, method, preconditioner);
    options.block_size = block_size;
    const Csr A{indices_of(offsets_), indices_of(columns_), span_of(values_)};
    without_gil([&] { solver_.emplace(A, options, communicator(comm)); });
  }

  ~Bound() {
    exclusively([&] { solver_.reset(); });
  }

  Bound(const Bound&) = delete;
  Bound& operator=(const Bound&) = delete;

  void use(const std::function<void(Solver&)>& work) {
    without_gil([&] { work(*solver_); });
  }

  template <class T>
  T ask(T (Solver::*question)() const) {
    T answer{};
    use([&](const Solver& solver) { answer = (solver.*question)(); });
    return answer;
  }

 private:
  AnyIndices offsets_, columns_;
  Elements<const double> values_;
  std::optional<Solver> solver_;
};

std::vector<SolveResult> solve(Bound& self, int count, const Elements<const double>& b,
                               const Elements<double>& x, double tolerance,
                               double absolute_tolerance, std::optional<int> max_iterations,
                               bool from_x, bool project,
                               const std::optional<nb::callable>& callback) {
  Goal goal{tolerance, from_x ? Start::from_x : Start::from_zero, max_iterations,
            absolute_tolerance, project};
  if (callback) {
    goal.callback = [&](int iteration, double residual) {
      const nb::gil_scoped_acquire acquired;
      return nb::cast<bool>((*callback)(iteration, residual));
    };
  }
  std::vector<SolveResult> results;
  self.use([&](Solver& solver) { results = solver.solve(count, span_of(b), span_of(x), goal); });
  return results;
}

void apply(Bound& self, const Elements<const double>& r, const Elements<double>& z,
           std::optional<std::uintptr_t> stream) {
  std::optional<Stream> in;
  // NOLINTNEXTLINE(performance-no-int-to-ptr): Python knows a stream by its address.
  if (stream) in = Stream{reinterpret_cast<void*>(*stream)};
  self.use([&](Solver& solver) { solver.apply(span_of(r), span_of(z), in); });
}

}  // namespace

void define_solver(nb::module_& module) {
  using namespace nb::literals;
  nb::class_<SolveResult>(module, "Result")
      .def_prop_ro("reason", [](const SolveResult& result) { return to_string(result.reason); })
      .def_ro("iterations", &SolveResult::iterations)
      .def_ro("residual", &SolveResult::residual)
      .def_ro("initial_residual", &SolveResult::initial_residual)
      .def_ro("warnings", &SolveResult::warnings);

  nb::class_<LevelSize>(module, "Level")
      .def_ro("rows", &LevelSize::rows)
      .def_ro("couplings", &LevelSize::couplings)
      .def_ro("visits", &LevelSize::visits);

  nb::class_<Bound>(module, "Solver")
      .def(nb::init<AnyIndices, AnyIndices, Elements<const double>, std::optional<int>,
                    const std::string&, const std::string&, const std::string&,
                    std::optional<int>>(),
           "offsets"_a.noconvert(), "columns"_a.noconvert(), "values"_a.noconvert(),
           "comm"_a.none(), "backend"_a, "method"_a, "preconditioner"_a, "block_size"_a.none())
      .def("set_near_null_space",
           [](Bound& self, int count, const Elements<const double>& vectors) {
             self.use([&](Solver& solver) { solver.set_near_null_space(count, span_of(vectors)); });
           })
      .def("setup", [](Bound& self) { self.use(&Solver::setup); })
      .def("refresh", [](Bound& self) { self.use(&Solver::refresh); })
      .def("solve", solve, "count"_a, "b"_a.noconvert(), "x"_a.noconvert(), "tol"_a, "atol"_a,
           "maxiter"_a.none(), "from_x"_a, "project"_a, "callback"_a.none())
      .def("apply", apply, "r"_a.noconvert(), "z"_a.noconvert(), "stream"_a.none())
      .def("is_symmetric", [](Bound& self) { return self.ask(&Solver::is_symmetric); })
      .def("explanation", [](Bound& self) { return self.ask(&Solver::explanation); })
      .def("levels", [](Bound& self) { return self.ask(&Solver::levels); });
}

}  // namespace flow3d::python
