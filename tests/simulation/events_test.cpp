#include "simulation/events.hpp"

#include <map>

#include "simulation/step_control.hpp"
#include "support/errors.hpp"

namespace flow3d::test {
namespace {

Event solver_event(double forced_dt) {
  Event event;
  event.name = "solver";
  event.target = {Target::Kind::solver};
  event.forced_dt = forced_dt;
  return event;
}

Event plot_event(double period) {
  Event event;
  event.name = "plot";
  event.period = period;
  return event;
}

/// The times at which each event runs. Gates open, and halts come, at the trigger time.
std::map<std::string, std::vector<double>> run(double end, const std::vector<Event>& events,
                                               double proposal = 1e99, double trigger_time = 0) {
  Schedule schedule;
  schedule.end = end;
  schedule.events = events;
  std::map<std::string, std::vector<double>> times;
  for (EventClock clock(schedule); clock.running(); clock.end_cycle()) {
    const double time = clock.state().time;
    clock.begin_cycle(proposal, time);
    while (const Event* event =
               clock.next_event([&](const Event& /*event*/) { return time >= trigger_time; })) {
      times[event->name].push_back(time);
    }
  }
  return times;
}

TEST(Events, AnOutputShortensEvenAForcedStep) {
  auto times = run(20, {solver_event(4), plot_event(10)});

  EXPECT_THAT(times["solver"], ElementsAre(0, 4, 8, 10, 14, 18));
  EXPECT_THAT(times["plot"], ElementsAre(0, 10));
}

TEST(Events, AnInexactOutputFiresEarlyAndDrifts) {
  Event plot = plot_event(10);
  plot.lands_on_time = false;
  EXPECT_THAT(run(20, {solver_event(4), plot})["plot"], ElementsAre(0, 8, 16));
}

TEST(Events, CyclesCanSetThePeriod) {
  Event plot = plot_event(-1);
  plot.cycle_period = 3;
  EXPECT_THAT(run(14, {solver_event(2), plot})["plot"], ElementsAre(0, 6, 12));
}

TEST(Events, StepsLandOnTheEndsOfAWindow) {
  Event early = solver_event(2);
  early.end = 5;
  Event late = solver_event(10);
  late.begin = 5;
  EXPECT_THAT(run(20, {early, late})["solver"], ElementsAre(0, 2, 4, 5, 15));
}

// Ten steps of 0.1 add up to just under 1.
TEST(Events, ARoundingErrorDoesNotLetAnEventOutliveItsWindow) {
  Event solver = solver_event(0.1);
  solver.end = 1;
  EXPECT_EQ(run(2, {solver, plot_event(0.1)})["solver"].size(), 10);
}

// A deck's arithmetic keeps 7 digits, and long sums lose some more.
TEST(Events, RoundingLeavesNoSliverBeforeTheEndOrAnOutput) {
  EXPECT_EQ(run(1, {solver_event(0.3333333)})["solver"].size(), 3);
  EXPECT_EQ(run(1000, {solver_event(0.1)})["solver"].size(), 10000);

  auto times = run(700, {plot_event(0.7), solver_event(0.07)});
  EXPECT_EQ(times["solver"].size(), 10000);
  EXPECT_EQ(times["plot"].size(), 1000);
}

TEST(Events, TheLastStepStretchesRatherThanLeaveASliver) {
  Event solver = solver_event(2);
  solver.end = 4.001;
  EXPECT_THAT(run(10, {solver})["solver"], ElementsAre(0, 2));
}

TEST(Events, TheProposalAndTheEventsLimitBothBind) {
  Event solver = solver_event(-1);
  solver.max_dt = 4;

  EXPECT_THAT(run(8, {solver}, 3)["solver"], ElementsAre(0, 3, 6));
  EXPECT_THAT(run(8, {solver}, 5)["solver"], ElementsAre(0, 4));
}

TEST(Events, AStepThatCannotMoveTheTimeIsRefused) {
  Event solver = solver_event(1e-12);
  solver.begin = 1e9;
  EXPECT_THAT(error_from([&] { run(2e9, {solver}); }), HasSubstr("too short to move the time"));
}

TEST(Events, ASoloEventRunsOnceAtItsMomentOrCycle) {
  Event solo = plot_event(-1);
  solo.kind = Event::Kind::solo;
  solo.moment = 5;
  EXPECT_THAT(run(12, {solver_event(4), solo})["plot"], ElementsAre(5));

  solo.lands_on_time = false;
  EXPECT_THAT(run(12, {solver_event(4), solo})["plot"], ElementsAre(4));

  solo.moment = -1;
  solo.cycle = 2;
  EXPECT_THAT(run(16, {solver_event(4), solo})["plot"], ElementsAre(8));
}

TEST(Events, AChildRunsOnlyWithItsParentAndAsksThroughIt) {
  Event parent = plot_event(-1);
  parent.cycle_period = 2;
  parent.descendants = 1;
  Event child = plot_event(-1);
  child.name = "child";
  child.max_dt = 3;

  auto times = run(12, {parent, child, solver_event(4)});

  EXPECT_THAT(times["solver"], ElementsAre(0, 3, 6, 9));
  EXPECT_THAT(times["child"], ElementsAre(0, 6));
}

TEST(Events, AGatedEventWaitsAndThenKeepsItsPeriod) {
  Event plot = plot_event(-1);
  plot.cycle_period = 2;
  plot.gate.emplace();
  EXPECT_THAT(run(14, {solver_event(2), plot}, 1e99, 5)["plot"], ElementsAre(6, 10));
}

TEST(Events, AHaltEndsTheLoopAfterItsCycle) {
  Event halt = plot_event(-1);
  halt.kind = Event::Kind::halt;

  auto times = run(100, {halt, solver_event(2)}, 1e99, 3);

  EXPECT_THAT(times["plot"], ElementsAre(4));
  EXPECT_THAT(times["solver"], ElementsAre(0, 2, 4));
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

}  // namespace
}  // namespace flow3d::test
