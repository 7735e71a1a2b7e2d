#include "simulation/run.hpp"

#include "core/log.hpp"
#include "core/text.hpp"
#include "output/case_log.hpp"
#include "output/outputs.hpp"
#include "runtime/collective.hpp"
#include "runtime/termination.hpp"
#include "sparse/files/files.hpp"

namespace flow3d {

Problem::Problem(const Case& deck, Mesh own_mesh, EmptySets empty_sets)
    : input(deck),
      mesh(std::move(own_mesh)),
      fields(make_initial_fields(mesh, input, empty_sets)),
      placement(place_conditions(mesh, fields, input, empty_sets)),
      triggers(mesh, fields, input, empty_sets) {
  for (const Collection& collection : input.collections)
    histories.emplace_back(mesh, input, collection, empty_sets);
}

Run::Run(Problem& problem, const SolverPlan& plan, Folder& folder, Report& report)
    : problem_(problem),
      report_(report),
      folder_(folder),
      reservoir_(Space(), problem.mesh, problem.fields, problem.input, problem.placement, plan),
      stepper_(reservoir_, problem.input, problem.mesh.comm()),
      clock_(problem.input.schedule),
      last_accepted_{{}, reservoir_.fields(), stepper_.earlier_fields()} {
  update_report();
}

void Run::resume(const Restart& restart) {
  const Checkpoint& saved = restart.checkpoint;
  clock_.restore(saved.clock, saved.reservoir.time);
  stepper_.restore(saved.stepper, restart.cells.earlier);
  reservoir_.restore(saved.reservoir, restart.cells.fields);
  folder_.bookmarks = saved.bookmarks;
  folder_.sync = WholeFile::Sync::to_disk;
  progress_ =
      ProgressLog(fraction_done(problem_.input.schedule, saved.reservoir.time, saved.clock.cycle));
  update_report();
}

void Run::dump_next_system(const std::string& prefix) {
  dump_is_due_ = true;
  reservoir_.observe_once([this, prefix](const Pattern& pattern, const LinearSystem& system) {
    if (problem_.input.inner_product) {
      matrix_files::write_system(prefix, system.jacobian, system.rhs);
    } else {
      dump_system(prefix, problem_.mesh, pattern, system);
    }
    dump_is_due_ = false;
  });
}

void Run::run_to_end() {
  defer_termination();
  signal_restart_.emplace(folder_, report_.name, problem_.mesh, problem_.input);
  on_first_rank(problem_.mesh.comm(), [&] { begin_step_files(folder_, problem_.input); });
  const double start = time_of_state();
  try {
    run_events();
  } catch (const Error& error) {
    update_report();
    if (error.status() != ExitStatus::stopped) throw;
    signal_restart_->stop();
    save(last_accepted_.checkpoint);
    const std::string name = restart_name(report_.name, last_accepted_.checkpoint.clock.cycle);
    throw Error(ExitStatus::stopped,
                fmt::format("{} has stopped the run at {:g} s; to go on, add -r {}", error.what(),
                            time_of_state(), (folder_.path / name).string()));
  }
  signal_restart_.reset();
  warn_of_idle_time(problem_.input.schedule, {start, clock_.state().time}, covered_,
                    clock_.state().cycle);
  if (dump_is_due_) warn("--dump-system wrote nothing, since the run solved no linear system");
}

void Run::run_to_steady_state() {
  const Case& input = problem_.input;
  on_first_rank(problem_.mesh.comm(), [&] { begin_step_files(folder_, input); });
  {
    const device::Phase phase("step", report_.step_seconds);
    const NewtonResult result = reservoir_.find_steady_state();
    update_report();
    if (!result.converged()) {
      throw Error(ExitStatus::no_convergence,
                  fmt::format("no steady state was found: {}. Start from pressures nearer to it, "
                              "or run the deck in time",
                              result.failure));
    }
    const ReservoirState& state = reservoir_.state();
    record({++report_.steps, state.time, 0, 0, state.effort.newton_iterations,
            state.effort.linear_iterations, 0, true, state.balance});
  }
  const device::Phase phase("output", report_.output_seconds);
  for (const auto& [kind, count] : {std::pair(Target::Kind::plot, input.plots.size()),
                                    std::pair(Target::Kind::collection, input.collections.size()),
                                    std::pair(Target::Kind::statistics, input.statistics.size())}) {
    for (int index = 0; index < static_cast<int>(count); ++index) write_output({kind, index});
  }
}

void Run::record(const StepRecord& step) {
  on_first_rank(problem_.mesh.comm(),
                [&] { write_step(folder_, problem_.input, step, reservoir_); });
}

void Run::run_events() {
  const auto triggered = [&](const Event& event) {
    return problem_.triggers.test(event, clock_.state().time, reservoir_.pressure());
  };
  while (clock_.running()) {
    clock_.end_sooner(
        stepper_.begin_cycle(clock_.begin_cycle(stepper_.proposal(), reservoir_.state().time)));
    last_accepted_.checkpoint = checkpoint();
    stop_if_signalled(problem_.mesh.comm());
    while (const Event* event = clock_.next_event(triggered)) {
      if (event->target.kind == Target::Kind::solver) {
        solve();
      } else {
        write(event->target);
      }
      last_accepted_.checkpoint = checkpoint();
    }
    clock_.end_cycle();
  }
  if (clock_.halted()) log_line("halted     another cycle would pass maxRuntime");
  report_.time = clock_.state().time;

  // The restart comes last, so that it knows of the other outputs.
  last_accepted_.checkpoint = checkpoint();
  std::vector<const Event*> closing = clock_.closing_events();
  std::stable_partition(closing.begin(), closing.end(), [](const Event* event) {
    return event->target.kind != Target::Kind::restart;
  });
  for (const Event* event : closing) write(event->target);
}

Checkpoint Run::checkpoint() const {
  return {clock_.state(), stepper_.state(), reservoir_.state(), folder_.bookmarks};
}

double Run::time_of_state() const { return std::max(clock_.state().time, reservoir_.state().time); }

void Run::solve() {
  const device::Phase phase("step", report_.step_seconds);
  while (stepper_.has_steps_left()) {
    signal_restart_->during(last_accepted_, [&] { stepper_.solve_step(); });
    const StepRecord step = stepper_.accept_step();
    covered_ += step.dt;
    update_report();
    record(step);
    progress_.add(step,
                  fraction_done(problem_.input.schedule, step.time, clock_.state().cycle + 1));
    last_accepted_.checkpoint = checkpoint();
  }
}

void Run::write(const Target& target) {
  if (target.kind == Target::Kind::nothing || target.kind == Target::Kind::solver) return;
  stop_if_signalled(problem_.mesh.comm());
  const device::Phase phase("output", report_.output_seconds);
  if (target.kind == Target::Kind::restart) return save(checkpoint());
  signal_restart_->during(last_accepted_, [&] { write_output(target); });
}

Snapshot Run::snapshot(const std::vector<std::string>& wanted) const {
  Snapshot now{problem_.input,     problem_.mesh,      problem_.fields,
               problem_.placement, reservoir_.state(), to_host(reservoir_.pressure())};
  if (problem_.input.heat) now.temperatures = to_host(reservoir_.fields().back());
  if (contains(wanted, "darcyVelocity")) now.velocity = reservoir_.darcy_velocity();
  if (contains(wanted, "facePressure")) now.face_pressure = reservoir_.face_pressures();
  return now;
}

void Run::write_output(const Target& target) {
  const Case& input = problem_.input;
  const double time = time_of_state();
  if (target.kind == Target::Kind::plot) {
    // A plot after the solver shows the state with which the next cycle begins.
    const int cycle = clock_.state().cycle + (time > clock_.state().time ? 1 : 0);
    write_plot(folder_, input.plots[target.index], snapshot(input.plots[target.index].fields), time,
               cycle);
  } else if (target.kind == Target::Kind::collection) {
    problem_.histories[target.index].record(
        folder_, snapshot({input.collections[target.index].field}), time);
  } else {
    write_statistics(folder_, input.statistics[target.index], snapshot(), time);
  }
}

void Run::save(const Checkpoint& checkpoint) {
  write_restart(folder_, report_.name, problem_.mesh, problem_.input, checkpoint,
                {fields(), fetch_all(last_accepted_.earlier, to_host<double>)});
}

void Run::update_report() {
  const StepperState counts = stepper_.state();
  report_.steps = counts.steps;
  report_.step_cuts = counts.cuts;
  report_.unconverged_steps = counts.unconverged;
  report_.time = reservoir_.state().time;
  report_.balance = reservoir_.state().balance;
  report_.energy = reservoir_.state().energy;
  report_.effort = reservoir_.state().effort;
}

}  // namespace flow3d
