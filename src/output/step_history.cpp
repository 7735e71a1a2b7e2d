#include "output/step_history.hpp"

#include <fmt/core.h>

#include "core/files.hpp"
#include "runtime/collective.hpp"

namespace flow3d {

StepHistory::StepHistory(MPI_Comm comm, std::filesystem::path path)
    : comm_(comm), path_(std::move(path)) {
  write_line(
      "step,time_s,dt_s,cuts,newton_iterations,linear_iterations,residual_norm,"
      "total_mass_kg,mass_balance_error");
}

void StepHistory::add(const StepRecord& step) {
  write_line(fmt::format("{},{},{},{},{},{},{:.6e},{},{:.6e}", step.number, step.time, step.dt,
                         step.cuts, step.newton_iterations, step.linear_iterations,
                         step.residual_norm, step.balance.present, step.balance.error()));
}

void StepHistory::write_line(const std::string& line) {
  on_first_rank(comm_, [&] {
    if (!file_.is_open()) file_.open(path_);
    if (!(file_ << line << std::endl)) throw cannot_write(path_);
  });
}

}  // namespace flow3d
