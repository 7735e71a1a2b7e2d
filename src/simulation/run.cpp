#include "simulation/run.hpp"

#include "core/log.hpp"
#include "output/plot_series.hpp"
#include "output/statistics.hpp"
#include "output/system_dump.hpp"
#include "runtime/collective.hpp"
#include "runtime/termination.hpp"
#include "simulation/slips.hpp"

namespace flow3d {

Scene::Scene(const Case& deck, Mesh own_mesh, EmptySets empty_sets)
    : input(deck),
      mesh(std::move(own_mesh)),
      fields(make_initial_fields(mesh, input, empty_sets)),
      layout(lay_out(mesh, fields, input, empty_sets)),
      triggers(mesh, fields, input, empty_sets) {
  for (const Collection& collection : input.collections)
    histories.emplace_back(mesh, input, collection, empty_sets);
}

Run::Run(Scene& scene, const SolverSettings& settings, Folder& folder, Report& report)
    : scene_(scene),
      report_(report),
      folder_(folder),
      reservoir_(scene.mesh, scene.fields, scene.input, scene.layout, settings),
      stepper_(reservoir_, scene.input, scene.mesh.comm()),
      clock_(scene.input.schedule),
      safe_{{}, reservoir_.pressure(), stepper_.earlier_pressure()} {
  update_report();
}

void Run::resume(const Restart& restart) {
  const Checkpoint& saved = restart.checkpoint;
  clock_.restore(saved.clock, saved.reservoir.time);
  stepper_.restore(saved.stepper, restart.cells.earlier_pressure);
  reservoir_.restore(saved.reservoir, restart.cells.pressure);
  folder_.bookmarks = saved.bookmarks;
  folder_.sync = WholeFile::Sync::to_disk;
  progress_ =
      ProgressLog(fraction_done(scene_.input.schedule, saved.reservoir.time, saved.clock.cycle));
  update_report();
}

void Run::dump_next_system(const std::string& prefix) {
  dump_is_due_ = true;
  reservoir_.observe_once([this, prefix](const Pattern& pattern, const LinearSystem& system) {
    dump_system(prefix, scene_.mesh, pattern, system);
    dump_is_due_ = false;
  });
}

void Run::finish() {
  defer_termination();
  rescue_.emplace(folder_, report_.name, scene_.mesh, scene_.input);
  on_first_rank(scene_.mesh.comm(), [&] { begin_step_files(folder_, scene_.input); });
  const double start = time_of_state();
  try {
    run_events();
  } catch (const Error& error) {
    update_report();
    if (error.status() != ExitStatus::stopped) throw;
    rescue_->stop();
    save(safe_.checkpoint);
    const std::string name = restart_name(report_.name, safe_.checkpoint.clock.cycle);
    throw Error(ExitStatus::stopped,
                fmt::format("{} has stopped the run at {:g} s; to go on, add -r {}", error.what(),
                            time_of_state(), (folder_.path / name).string()));
  }
  rescue_.reset();
  warn_of_idle_time(scene_.input.schedule, {start, clock_.state().time}, covered_,
                    clock_.state().cycle);
  if (dump_is_due_) warn("--dump-system wrote nothing, since the run solved no linear system");
}

void Run::run_events() {
  const auto triggered = [&](const Event& event) {
    return scene_.triggers.test(event, clock_.state().time, pressure());
  };
  while (clock_.running()) {
    clock_.end_sooner(
        stepper_.begin_cycle(clock_.begin_cycle(stepper_.proposal(), reservoir_.state().time)));
    safe_.checkpoint = checkpoint();
    stop_if_signalled(scene_.mesh.comm());
    while (const Event* event = clock_.next_event(triggered)) {
      if (event->target.kind == Target::Kind::solver) {
        solve();
      } else {
        write(event->target);
      }
      safe_.checkpoint = checkpoint();
    }
    clock_.end_cycle();
  }
  if (clock_.halted()) log_line("halted     another cycle would pass maxRuntime");
  report_.time = clock_.state().time;

  // The restart comes last, so that it knows of the other outputs.
  safe_.checkpoint = checkpoint();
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
    rescue_->during(safe_, [&] { stepper_.solve_step(); });
    const StepRecord step = stepper_.accept_step();
    covered_ += step.dt;
    update_report();
    on_first_rank(scene_.mesh.comm(),
                  [&] { write_step(folder_, scene_.input, step, reservoir_.state().wells); });
    progress_.add(step, fraction_done(scene_.input.schedule, step.time, clock_.state().cycle + 1));
    safe_.checkpoint = checkpoint();
  }
}

void Run::write(const Target& target) {
  if (target.kind == Target::Kind::nothing || target.kind == Target::Kind::solver) return;
  stop_if_signalled(scene_.mesh.comm());
  const device::Phase phase("output", report_.output_seconds);
  if (target.kind == Target::Kind::restart) return save(checkpoint());
  rescue_->during(safe_, [&] { write_output(target); });
}

void Run::write_output(const Target& target) {
  const Case& input = scene_.input;
  const Snapshot snapshot{input,         scene_.mesh,        scene_.fields,
                          scene_.layout, reservoir_.state(), to_host(pressure())};
  const double time = time_of_state();
  if (target.kind == Target::Kind::plot) {
    // A plot after the solver shows the state with which the next cycle begins.
    const int cycle = clock_.state().cycle + (time > clock_.state().time ? 1 : 0);
    write_plot(folder_, input.plots[target.index], snapshot, time, cycle);
  } else if (target.kind == Target::Kind::collection) {
    scene_.histories[target.index].record(folder_, snapshot, time);
  } else {
    write_statistics(folder_, input.statistics[target.index], snapshot, time);
  }
}

void Run::save(const Checkpoint& checkpoint) {
  write_restart(folder_, report_.name, scene_.mesh, scene_.input, checkpoint,
                {to_host(safe_.pressure), to_host(safe_.earlier_pressure)});
}

void Run::update_report() {
  const StepperState counts = stepper_.state();
  report_.steps = counts.steps;
  report_.step_cuts = counts.cuts;
  report_.unconverged_steps = counts.unconverged;
  report_.time = reservoir_.state().time;
  report_.balance = reservoir_.state().balance;
  report_.effort = reservoir_.state().effort;
}

}  // namespace flow3d
