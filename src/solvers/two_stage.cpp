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

struct Block {
  double pp, pT, Tp, TT;
};

/// Of the blocks on the diagonal. One that is nearly singular would do harm, and gets 0.
void invert(const Blocks& A, const Array<Block>& inverses) {
  const CsrView pp(A.pp);
  const auto pT = view(A.pT.values);
  const auto Tp = view(A.Tp.values);
  const auto TT = view(A.TT.values);
  const auto inverse = view(inverses);
  device::parallel_for(
      "two_stage::invert", range(A.pp.space, pp.rows), KOKKOS_LAMBDA(int i) {
        const int k = pp.find(i, i);
        const double diagonals = pp.values(k) * TT(k);
        const double determinant = diagonals - pT(k) * Tp(k);
        const double s = determinant > 0.1 * std::fabs(diagonals) ? 1 / determinant : 0;
        inverse(i) = {s * TT(k), -s * pT(k), -s * Tp(k), s * pp.values(k)};
      });
}

struct Fields {
  Vector p, T;
};

/// z = y + D^-1 r, with the two fields side by side.
void smooth(const Space& space, const Array<Block>& inverses, const Fields& residual,
            const Fields& y, const Vector& result) {
  const auto inverse = view(inverses);
  const auto r_p = view(residual.p);
  const auto r_T = view(residual.T);
  const auto p = view(y.p);
  const auto T = view(y.T);
  const auto z = view(result);
  device::parallel_for(
      "two_stage::smooth", range(space, p.size()), KOKKOS_LAMBDA(int i) {
        const Block D = inverse(i);
        z(2 * i) = p(i) + D.pp * r_p(i) + D.pT * r_T(i);
        z(2 * i + 1) = T(i) + D.Tp * r_p(i) + D.TT * r_T(i);
      });
}

}  // namespace kernels

namespace {

class TwoStage final : public Preconditioner {
 public:
  explicit TwoStage(const Blocks& blocks)
      : A_(blocks),
        pressure_(blocks.pp),
        heat_(blocks.transport, {true}),
        inverses_("two_stage::inverses", blocks.pp.rows.owned()),
        r_{{"two_stage::r_p", inverses_.size()}, {"two_stage::r_T", inverses_.size()}},
        y_{{"two_stage::y_p", inverses_.size()}, {"two_stage::y_T", inverses_.size()}} {}

  void setup() override {
    pressure_.setup();
    heat_.setup();
    kernels::invert(A_, inverses_);
  }

  void refresh() override {
    pressure_.refresh();
    heat_.refresh();
    kernels::invert(A_, inverses_);
  }

  void apply(const ConstVector& r, const Vector& z) override {
    kernels::take_apart(A_.pp.space, r, r_.p, r_.T);
    pressure_.apply(r_.p, y_.p);
    multiply(-1, A_.Tp, y_.p, 1, r_.T);
    heat_.apply(r_.T, y_.T);

    // On a GPU, these products are faster than one kernel that reads all three blocks.
    multiply(-1, A_.pp, y_.p, 1, r_.p);
    multiply(-1, A_.pT, y_.T, 1, r_.p);
    multiply(-1, A_.TT, y_.T, 1, r_.T);
    kernels::smooth(A_.pp.space, inverses_, r_, y_, z);
  }

  std::string unsupported_reason() const override {
    const std::string reason = pressure_.unsupported_reason();
    return reason.empty() ? heat_.unsupported_reason() : reason;
  }

  bool is_linear() const override { return false; }
  std::vector<LevelSize> levels() const override { return pressure_.levels(); }

 private:
  Blocks A_;
  multigrid::Multigrid pressure_, heat_;
  Array<kernels::Block> inverses_;
  kernels::Fields r_, y_;
};

}  // namespace

std::unique_ptr<Preconditioner> make_two_stage(const Blocks& blocks) {
  return std::make_unique<TwoStage>(blocks);
}

}  // namespace flow3d
