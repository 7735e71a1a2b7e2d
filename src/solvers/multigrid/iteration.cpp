// Multigrid under each Krylov method.

#include "solvers/multigrid/iteration.hpp"

#include <numeric>

#include "core/log.hpp"
#include "runtime/collective.hpp"
#include "solvers/krylov/krylov.hpp"
#include "solvers/multigrid/fused_cg.hpp"

namespace flow3d {
namespace multigrid {

void apply(Multigrid& M, const ConstVector& r, const Vector& z) {
  const double size = norm(M.matrix().comm(), r);
  if (size == 0) return fill(z, 0);
  set_right_side(M.finest(), 1 / size, r);
  M.cycle();
  get_result(M.finest(), M.scale() * size, z);
}

namespace {

class MultigridIteration final : public Iteration {
 public:
  MultigridIteration(const Matrix& A, const SolverSettings& settings)
      : M_(A),
        method_(settings.method),
        restart_(settings.restart),
        may_substitute_(settings.may_substitute),
        work_(A.rows.owned()) {}

  void setup() override {
    M_.setup({method_ != Method::cg});
    const bool did_not_pair = !M_.objection().empty() && !M_.levels().empty();
    if (method_ == Method::cg && did_not_pair) switch_to_bicgstab();
  }

  void refresh() override {
    if (!M_.objection().empty()) return setup();
    M_.refresh();
  }

  std::string objection() const override { return M_.objection(); }
  std::vector<LevelSize> levels() const override { return measure(M_); }

  Attempt solve(const ConstVector& b, const Vector& x, Stop stop) override {
    OneCycle cycle(M_);
    if (method_ == Method::bicgstab) return bicgstab(M_.matrix(), cycle, b, x, stop, work_);
    // Rounding makes the cycle slightly nonlinear, which only the flexible GMRES survives.
    if (method_ != Method::cg)
      return gmres(M_.matrix(), cycle, b, x, stop, work_, {restart_, true});

    const Attempt first = fused_cg(M_, b, x, stop);
    if (!first.broke_down) return first;
    const Stop rest{stop.tolerance, stop.max_iterations - first.iterations};
    // In a nearly singular matrix, even a slight asymmetry can stop CG at once.
    const bool switched = switch_to_bicgstab();
    if (!switched && (!may_substitute_ || first.estimate < 1e-4)) return first;
    const Attempt second =
        switched ? solve(b, x, rest) : gmres(M_.matrix(), cycle, b, x, rest, work_, {10, true});
    return {first.iterations + second.iterations, second.estimate, second.broke_down};
  }

 private:
  /// False if the matrix is not unsymmetric, and so CG is not to blame.
  bool switch_to_bicgstab() {
    if (!is_unsymmetric(M_.finest().A, M_.arena())) return false;
    warn("bicgstab replaces cg from here on: the matrix is too far from symmetric");
    method_ = Method::bicgstab;
    setup();
    return true;
  }

  Multigrid M_;
  Method method_;
  int restart_;
  bool may_substitute_;
  Workspace work_;
};

}  // namespace

std::vector<LevelSize> measure(const Multigrid& M) {
  std::vector<LevelSize> sizes;
  int visits = 1;
  for (const Level& level : M.levels()) {
    const Network& A = level.A;
    GlobalIndex edges = GlobalIndex{A.nodes} * Stencil::arms;
    if (const Graph* graph = std::get_if<Graph>(&A.edges)) {
      const std::vector<int> lengths = to_host(graph->lengths);
      edges = std::accumulate(lengths.begin(), lengths.end(), GlobalIndex{0});
    }
    edges += static_cast<GlobalIndex>(A.border.links.size());
    visits *= level.role == Role::visited_twice ? 2 : 1;

    MPI_Comm comm = A.distribution().comm;
    const Halo& halo = *A.border.halo;
    sizes.push_back({A.distribution().total(), global_sum(comm, edges), visits,
                     A.distribution().ranks(), global_max(comm, halo.messages()),
                     global_max(comm, static_cast<int>(halo.exported().size()))});
  }
  return sizes;
}

}  // namespace multigrid

std::unique_ptr<Iteration> make_multigrid_iteration(const Matrix& A,
                                                    const SolverSettings& settings) {
  return std::make_unique<multigrid::MultigridIteration>(A, settings);
}

}  // namespace flow3d
