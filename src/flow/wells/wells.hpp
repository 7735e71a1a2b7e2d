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

  /// Switches the control of wells whose limits the update would break, and returns whether any
  /// switched. For `rise`, see next_control.
  bool revise_controls(double rise);

  /// Switches to BHP control the wells that would reach their BHP limit if the pressure ran away:
  /// upwards in rows with a positive mass surplus, downwards in rows with a negative one. Returns
  /// whether any well switched.
  bool switch_to_bhp(const ConstVector& surplus);
  bool switch_to_bhp(double surplus_everywhere);

  /// The number of control switches in this attempt at the step.
  int switches() const { return switches_; }

  /// Adds to the cells' equations, and fills the wells' rows. Returns GEOS's norm of the wells' own
  /// residuals.
  double assemble(const Step& step, const ConstVector& pressure, const LinearSystem& system);

  /// Recovers the update of each well's p and q from the solution of the linear system.
  void find_update(const Step& step, const ConstVector& update);
  void move(double fraction);
  bool has_negative_pressure() const;

  /// The largest update of a well's pressure or rate, divided by the error allowed in it. `allowed`
  /// is the error allowed in a cell's pressure and `resolution` is its floor, both in Pa.
  double update_size(double allowed, double resolution) const;

  /// The wells' states at the present Newton iterate.
  const std::vector<WellState>& trials() const { return trial_; }

  /// The sum of |q_0| over the open wells, in kg/s.
  double gross_rate() const;

  /// Adds the step's flow to the kg that entered each cell.
  void accept(const Step& step, const ConstVector& pressure, const Vector& inflow);

  /// The wells' states after the last accepted step.
  const std::vector<WellState>& states() const { return accepted_; }

  /// A well whose state is empty is new, and gets a first guess.
  void restore(const std::vector<WellState>& states, double time, const ConstVector& pressure);

 private:
  friend class WellHeat;

  /// Where a perforation's terms go. Those in rows of other ranks have -1.
  struct Slots {
    int cell = -1, well = -1;
    int cell_cell = -1, cell_well = -1, well_cell = -1, well_well = -1;
  };

  void find_slots(const Pattern& pattern);

  std::vector<PerforatedCell> cells_of(std::size_t well, const std::vector<double>& p) const;
  std::vector<double> known_updates(const Step& step, const std::vector<double>& p) const;
  void guess_missing(double time, const ConstVector& pressure);
  bool switch_to_bhp(std::size_t well, double surplus);
  void switch_to(std::size_t well, Control control);
  void add_terms(std::size_t well, double dt, const std::vector<double>& known);

  Space space_;
  Vec3 gravity_;
  std::vector<Well> wells_;
  std::vector<Fluid> fluids_;  ///< In each perforation's cell.
  bool has_dirichlet_;
  std::vector<Completion> completions_;
  std::vector<std::size_t> first_;  ///< Each well's offset in completions_.

  ElementReader reader_;  ///< Reads each perforation's cell, and then each well's row.
  std::vector<Slots> slots_;
  SparseUpdate jacobian_, symmetric_, rhs_, by_cell_;

  double last_start_ = NAN;  ///< The start time of the last attempt that reset the wells.
  std::vector<WellTargets> targets_;
  int switches_ = 0;
  bool has_moved_ = false;  ///< Whether this attempt has applied a Newton update.
  std::vector<WellState> accepted_, trial_, updates_;
  std::vector<ReducedWell> reduced_;
};

}  // namespace flow3d
