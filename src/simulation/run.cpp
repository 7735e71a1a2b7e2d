#include "simulation/run.hpp"

#include "core/log.hpp"
#include "output/plot_series.hpp"
#include "output/statistics.hpp"
#include "output/system_dump.hpp"
#include "runtime/collective.hpp"
#include "runtime/termination.hpp"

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

Run::Run(Scene& scene, const SolverSettings& settings, const std::filesystem::path& folder,
         Report& report)
    : scene_(scene),
      report_(report),
      folder_{folder, {}},
      reservoir_(scene.mesh, scene.fields, scene.input, scene.layout, settings),
      stepper_(reservoir_, scene.input),
      clock_(scene.input.schedule),
      attendance_(scene.input) {
  update_report();
}

void Run::resume(const Checkpoint& checkpoint) {
  attendance_.reset();
  clock_.restore(checkpoint.clock);
  stepper_.restore(checkpoint.stepper);
  reservoir_.restore(checkpoint.reservoir, checkpoint.pressure);
  folder_.bookmarks = checkpoint.bookmarks;
  progress_ = ProgressLog(
      fraction_done(scene_.input.schedule, checkpoint.reservoir.time, checkpoint.clock.cycle));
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
  on_first_rank(scene_.mesh.comm(), [&] { begin_step_files(folder_, scene_.input); });
  const auto triggered = [&](const Event& event) {
    return scene_.triggers.test(event, clock_.state().time, pressure());
  };
  while (clock_.running()) {
    if (termination_requested(scene_.mesh.comm())) stop_early();
    clock_.begin_cycle(stepper_.proposal());
    while (const Event* event = clock_.next_event(triggered)) {
      if (event->target.kind == Target::Kind::solver) {
        solve();
      } else {
        write(event->target);
      }
    }
    clock_.end_cycle();
  }
  if (clock_.halted()) log_line("halted     another cycle would pass maxRuntime");
  if (attendance_) attendance_->warn_of_absent(clock_.state());
  if (dump_is_due_) warn("--dump-system wrote nothing, since the run solved no linear system");
  report_.time = clock_.state().time;

  // The restart comes last, so that it knows of the last plots.
  for (const Target::Kind kind : {Target::Kind::plot, Target::Kind::restart}) {
    for (const Event* event : clock_.closing_events()) {
      if (event->target.kind == kind) write(event->target);
    }
  }
}

void Run::stop_early() {
  write({Target::Kind::restart});
  throw Error(ExitStatus::stopped,
              fmt::format("SIGTERM has stopped the run at {:g} s; to go on, add -r {}",
                          clock_.state().time, restart_path().string()));
}

std::filesystem::path Run::restart_path() const {
  return folder_.path / restart_name(report_.name, clock_.state().cycle);
}

void Run::solve() {
  const device::Phase phase("step", report_.step_seconds);
  const ClockState& now = clock_.state();
  const auto record = [&](const StepRecord& step) {
    update_report();
    on_first_rank(scene_.mesh.comm(),
                  [&] { write_step(folder_, scene_.input, step, reservoir_.state().wells); });
    if (attendance_) attendance_->note_step(step, reservoir_.state().wells);
    progress_.add(step, fraction_done(scene_.input.schedule, step.time, now.cycle + 1));
  };
  try {
    stepper_.advance(now.time, now.dt, record);
  } catch (const Error&) {
    update_report();
    throw;
  }
}

void Run::write(const Target& target) {
  if (target.kind == Target::Kind::nothing) return;
  const device::Phase phase("output", report_.output_seconds);
  const Case& input = scene_.input;
  const ClockState& now = clock_.state();
  Snapshot snapshot{input,         scene_.mesh,        scene_.fields,
                    scene_.layout, reservoir_.state(), to_host(pressure())};
  switch (target.kind) {
    case Target::Kind::plot:
      return write_plot(folder_, input.plots[target.index], snapshot, now.time, now.cycle);
    case Target::Kind::collection:
      return scene_.histories[target.index].record(folder_, snapshot, now.time);
    case Target::Kind::statistics:
      return write_statistics(folder_, input.statistics[target.index], snapshot, now.time + now.dt);
    default:
      write_restart(restart_path(), scene_.mesh, input,
                    {now, stepper_.state(), reservoir_.state(), folder_.bookmarks,
                     std::move(snapshot.pressure)});
  }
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
