// A preconditioner for two fields that share a graph, such as pressure and temperature:
//
//     [ A_pp  A_pT ] [ z_p ]   [ r_p ]
//     [ A_Tp  A_TT ] [ z_T ] = [ r_T ]
//
// The first stage is block Gauss-Seidel, with a multigrid cycle for each field. The second is a
// sweep of block Jacobi on the whole system, which brings in A_pT.

#include "solvers/multigrid/multigrid.hpp"
#include "sparse/csr_view.hpp"

namespace flow3d {
namespace kernels {

void take_apart(const Space& space, const ConstVector& both, const Vector& first,
                const Vector& second) {
  const auto r = view(both);
  const auto a = view(first);
  const auto b = view(second);
  device::parallel_for(
      "two_stage::take_apart", range(space, first.size()), KOKKOS_LAMBDA(int i) {
        a(i) = r(2 * i);
        b(i) = r(2 * i + 1);
      });
}

/// z = y + D^-1 (r - A y), where y = (p, T) and D has the 2 by 2 blocks on A's diagonal. The
/// graph's own columns serve both rows, so this moves 36 bytes for each block.
void smooth(const Matrix& coupled, const Matrix& graph, const ConstVector& rhs, const Vector& first,
            const Vector& second, const Vector& result) {
  graph.halo->exchange(graph.space, first);
  graph.halo->exchange(graph.space, second);
  const CsrView G(graph);
  const auto A = view(coupled.values);
  const auto r = view(rhs);
  const auto p = view(first);
  const auto T = view(second);
  const auto z = view(result);
  device::parallel_for(
      "two_stage::smooth", range(graph.space, G.rows), KOKKOS_LAMBDA(int i) {
        const int begin = G.begin(i);
        const int width = 2 * (G.end(i) - begin);
        double r_p = r(2 * i);
        double r_T = r(2 * i + 1);
        int own = 0;
        for (int m = 0; 2 * m < width; ++m) {
          const int j = G.columns(begin + m);
          const int k = 4 * begin + 2 * m;
          r_p -= A(k) * p(j) + A(k + 1) * T(j);
          r_T -= A(k + width) * p(j) + A(k + width + 1) * T(j);
          if (j == i) own = k;
        }
        const double diagonals = A(own) * A(own + width + 1);
        const double determinant = diagonals - A(own + 1) * A(own + width);
        // A block that is nearly singular would do more harm than good.
        const double weight = determinant > 0.1 * std::fabs(diagonals) ? 1 / determinant : 0;
        z(2 * i) = p(i) + weight * (A(own + width + 1) * r_p - A(own + 1) * r_T);
        z(2 * i + 1) = T(i) + weight * (A(own) * r_T - A(own + width) * r_p);
      });
}

}  // namespace kernels

namespace {

class TwoStage final : public Preconditioner {
 public:
  TwoStage(Matrix A, const Blocks& blocks)
      : A_(std::move(A)),
        blocks_(blocks),
        pressure_(blocks.pressure),
        heat_(blocks.heat, {true}),
        r_p_("two_stage::r_p", blocks.pressure.rows.owned()),
        r_T_("two_stage::r_T", r_p_.size()),
        z_p_("two_stage::z_p", blocks.pressure.halo->owned_and_ghosts()),
        z_T_("two_stage::z_T", z_p_.size()) {}

  void setup() override {
    pressure_.setup();
    heat_.setup();
  }

  void refresh() override {
    pressure_.refresh();
    heat_.refresh();
  }

  void apply(const ConstVector& r, const Vector& z) override {
    const std::size_t nodes = r_p_.size();
    kernels::take_apart(A_.space, r, r_p_, r_T_);
    pressure_.apply(r_p_, z_p_.slice(0, nodes));
    multiply(-1, blocks_.heat_by_pressure, z_p_.slice(0, nodes), 1, r_T_);
    heat_.apply(r_T_, z_T_.slice(0, nodes));
    kernels::smooth(A_, blocks_.pressure, r, z_p_, z_T_, z);
  }

  std::string unsupported_reason() const override {
    const std::string reason = pressure_.unsupported_reason();
    return reason.empty() ? heat_.unsupported_reason() : reason;
  }

  bool is_linear() const override { return false; }
  std::vector<LevelSize> levels() const override { return pressure_.levels(); }

 private:
  Matrix A_;
  Blocks blocks_;
  multigrid::Multigrid pressure_, heat_;
  Vector r_p_, r_T_, z_p_, z_T_;
};

}  // namespace

std::unique_ptr<Preconditioner> make_two_stage(const Matrix& A, const Blocks& blocks) {
  return std::make_unique<TwoStage>(A, blocks);
}

}  // namespace flow3d
