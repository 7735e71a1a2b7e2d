#pragma once

#include "flow/assembly.hpp"
#include "flow/wells/wellbore.hpp"
#include "sparse/few_rows.hpp"

namespace flow3d {

/// The wells' part in Newton's system. All is collective.
///
/// Every rank solves the few equations of every well, on the host and from the same numbers, so
/// nothing depends on the partition. Only values at perforations leave the device.
class Wells {
 public:
  Wells(const Model& model, const Case& input, std::vector<Completion> completions,
        const ConstVector& pressure);

  void begin_step(TimeSpan span, const ConstVector& pressure);

  /// Switches controls whose limits the update would break. False if there is none. `rise` is that
  /// of next_control.
  bool revise_controls(double rise);

  /// Puts those wells under BHP control that would meet their limit if the pressure ran away. It
  /// rises in the rows with a positive surplus, and falls in those with a negative one. False if
  /// there is no such well.
  bool relieve(const ConstVector& surplus);
  bool relieve(double surplus_everywhere);

  /// Of all controls, in this attempt.
  int switches() const { return switches_; }

  /// Adds to the cells' equations, and fills the wells' rows. Returns GEOS's norm of the wells' own
  /// residuals.
  double assemble(const Step& step, const ConstVector& pressure, const LinearSystem& system);

  /// Finds the update of their own unknowns from the system's.
  void find_update(const Step& step, const ConstVector& update);
  void move(double fraction);
  bool has_negative_pressure() const;

  /// The largest update of a pressure or a rate, in units of the error that it may keep. The
  /// arguments are that error in a cell, and the least that is asked of any pressure.
  double update_size(double allowed, double resolution) const;

  /// Of the present attempt.
  const std::vector<WellState>& trials() const { return trial_; }

  /// kg/s, in and out together.
  double gross_rate() const;

  /// Adds the step's flow to the kg that entered each cell.
  void accept(const Step& step, const ConstVector& pressure, const Vector& inflow);

  /// As of the last accepted step.
  const std::vector<WellState>& states() const { return accepted_; }

  /// A well whose state is empty is new, and gets a first guess.
  void restore(const std::vector<WellState>& states, double time, const ConstVector& pressure);

 private:
  /// Where a perforation's terms go. Those in rows of other ranks have -1.
  struct Slots {
    int cell = -1, well = -1;
    int cell_cell = -1, cell_well = -1, well_cell = -1, well_well = -1;
  };

  void find_slots(const Pattern& pattern);

  std::vector<Contact> contacts_of(std::size_t well, const std::vector<double>& p) const;
  std::vector<double> known_updates(const Step& step, const std::vector<double>& p) const;
  void guess_missing(double time, const ConstVector& pressure);
  bool relieve(std::size_t well, double surplus);
  void switch_to(std::size_t well, Control control);
  void add_terms(std::size_t well, double dt, const std::vector<double>& known);

  Space space_;
  Vec3 gravity_;
  std::vector<Well> wells_;
  std::vector<Fluid> fluids_;  ///< Of each region.
  bool has_dirichlet_;
  std::vector<Completion> completions_;
  std::vector<std::size_t> first_;  ///< Of each well's completions.

  ElementReader reader_;  ///< Of each perforation's cell, and then each well's row.
  std::vector<Slots> slots_;
  SparseUpdate jacobian_, symmetric_, rhs_, by_cell_;

  double last_start_ = NAN;  ///< Of an attempt.
  std::vector<WellTargets> targets_;
  int switches_ = 0;
  bool has_moved_ = false;  ///< In this attempt.
  std::vector<WellState> accepted_, trial_, updates_;
  std::vector<ReducedWell> reduced_;
};

}  // namespace flow3d
