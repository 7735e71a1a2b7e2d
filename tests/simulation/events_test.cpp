#include "simulation/events.hpp"

#include <map>

#include "simulation/step_control.hpp"
#include "support/errors.hpp"

namespace flow3d::test {
namespace {

PeriodicEvent solver_event(double forced_dt) {
  PeriodicEvent event;
  event.name = "solver";
  event.target = Target::solver;
  event.forced_dt = forced_dt;
  return event;
}

PeriodicEvent plot_event(double period) {
  PeriodicEvent event;
  event.name = "plot";
  event.period = period;
  return event;
}

/// The times at which each event runs.
std::map<std::string, std::vector<double>> run(double end, const std::vector<PeriodicEvent>& events,
                                               double proposal = 1e99) {
  Schedule schedule;
  schedule.end = end;
  schedule.events = events;
  std::map<std::string, std::vector<double>> times;
  for (EventClock clock(schedule); clock.running();) {
    const double time = clock.time();
    for (const PeriodicEvent* event : clock.advance(clock.choose_dt(proposal)))
      times[event->name].push_back(time);
  }
  return times;
}

TEST(Events, AnOutputShortensEvenAForcedStep) {
  auto times = run(20, {solver_event(4), plot_event(10)});

  EXPECT_THAT(times["solver"], ElementsAre(0, 4, 8, 10, 14, 18));
  EXPECT_THAT(times["plot"], ElementsAre(0, 10));
}

TEST(Events, AnInexactOutputFiresEarlyAndDrifts) {
  PeriodicEvent plot = plot_event(10);
  plot.lands_on_period = false;
  EXPECT_THAT(run(20, {solver_event(4), plot})["plot"], ElementsAre(0, 8, 16));
}

TEST(Events, CyclesCanSetThePeriod) {
  PeriodicEvent plot = plot_event(-1);
  plot.cycle_period = 3;
  EXPECT_THAT(run(14, {solver_event(2), plot})["plot"], ElementsAre(0, 6, 12));
}

TEST(Events, StepsLandOnTheEndsOfAWindow) {
  PeriodicEvent early = solver_event(2);
  early.end = 5;
  PeriodicEvent late = solver_event(10);
  late.begin = 5;
  EXPECT_THAT(run(20, {early, late})["solver"], ElementsAre(0, 2, 4, 5, 15));
}

// Ten steps of 0.1 add up to just under 1.
TEST(Events, ARoundingErrorDoesNotLetAnEventOutliveItsWindow) {
  PeriodicEvent solver = solver_event(0.1);
  solver.end = 1;
  EXPECT_EQ(run(2, {solver, plot_event(0.1)})["solver"].size(), 10);
}

TEST(Events, TheSolverRunsOnceInACycle) {
  EXPECT_THAT(run(4, {solver_event(2), solver_event(3)})["solver"], ElementsAre(0, 2));
}

TEST(Events, TheLastStepStretchesRatherThanLeaveASliver) {
  PeriodicEvent solver = solver_event(2);
  solver.end = 4.001;
  EXPECT_THAT(run(10, {solver})["solver"], ElementsAre(0, 2));
}

TEST(Events, TheProposalAndTheEventsLimitBothBind) {
  PeriodicEvent solver = solver_event(-1);
  solver.max_dt = 4;

  EXPECT_THAT(run(8, {solver}, 3)["solver"], ElementsAre(0, 3, 6));
  EXPECT_THAT(run(8, {solver}, 5)["solver"], ElementsAre(0, 4));
}

TEST(Events, AStepThatCannotMoveTheTimeIsRefused) {
  PeriodicEvent solver = solver_event(1e-12);
  solver.begin = 1e9;
  EXPECT_THAT(error_from([&] { run(2e9, {solver}); }), HasSubstr("too short to move the time"));
}

TEST(StepControl, TheProposalFollowsTheIterationCount) {
  StepControl control({}, 5);
  std::vector<double> proposals;
  for (const int iterations : {1, 2, 4, 5}) {
    control.accept(10, iterations);
    proposals.push_back(control.proposal());
  }
  EXPECT_THAT(proposals, ElementsAre(20, 10, 10, 5));
}

TEST(StepControl, ACutHoldsTheStepForSomeCycles) {
  StepParameters parameters;
  parameters.hold_cycles = 2;
  StepControl control(parameters, 5);
  double dt = control.cut(16);

  std::vector<double> proposals;
  for (int cycle = 0; cycle < 4; ++cycle) {
    control.accept(dt, 1);
    control.end_cycle();
    proposals.push_back(dt = control.proposal());
    control.begin_cycle(dt);
  }
  EXPECT_THAT(proposals, ElementsAre(8, 8, 16, 32));
}

TEST(StepControl, TheRestOfACycleIsSharedEvenly) {
  StepControl control({}, 5);
  control.accept(4, 3);

  EXPECT_EQ(control.next_substep(3), 3);
  EXPECT_EQ(control.next_substep(6), 3);
  EXPECT_EQ(control.next_substep(9), 4);
}

}  // namespace
}  // namespace flow3d::test
