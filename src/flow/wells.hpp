#pragma once

#include "flow/assembly.hpp"
#include "flow/wellbore.hpp"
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

  void begin_step(double time, double dt, const ConstVector& pressure);

  /// Lets each well switch its control, adds to the cells' equations, and fills the wells' rows.
  /// Returns the norm of the wells' own residuals.
  double assemble(const Step& step, const ConstVector& pressure, const LinearSystem& system);

  /// Finds the update of their own unknowns from the system's.
  void find_update(const Step& step, const ConstVector& update);
  void move(double fraction);
  bool has_negative_pressure() const;

  /// kg/s, in and out together.
  double gross_rate() const;

  /// A well that has changed its control again and again in this attempt, or null.
  const Well* wavering() const;

  /// Adds the step's flow to the kg that entered each cell.
  void accept(const Step& step, const ConstVector& pressure, const Vector& inflow);

  /// As of the last accepted step.
  const std::vector<WellState>& states() const { return accepted_; }
  void restore(const std::vector<WellState>& states) { accepted_ = trial_ = states; }

 private:
  /// Where a perforation's terms go. Those in rows of other ranks have -1.
  struct Slots {
    int cell = -1, well = -1;
    int cell_cell = -1, cell_well = -1, well_cell = -1, well_well = -1;
  };

  /// Each warning is given once for each well.
  struct Warned {
    bool of_density = false, of_backflow = false;
  };

  void find_slots(const Pattern& pattern);

  std::vector<Contact> contacts_of(std::size_t well, const std::vector<double>& p) const;
  std::vector<double> known_updates(const Step& step, const std::vector<double>& p) const;
  void guess(double time, const ConstVector& pressure);
  void warn_of_state(std::size_t well, double time, const std::vector<Flux>& flows);
  void add_terms(std::size_t well, double dt, const std::vector<double>& known);

  Vec3 gravity_;
  std::vector<Well> wells_;
  std::vector<Fluid> fluids_;  ///< Of each region.
  bool has_pins_;
  std::vector<Completion> completions_;
  std::vector<std::size_t> first_;  ///< Of each well's completions.

  Probe probe_;  ///< Of each perforation's cell, and then each well's row.
  std::vector<Slots> slots_;
  Patch jacobian_, symmetric_, rhs_, by_cell_;

  double last_start_ = NAN;  ///< Of an attempt.
  std::vector<WellTargets> targets_;
  std::vector<int> switches_;
  std::vector<Warned> warned_;
  std::vector<WellState> accepted_, trial_, updates_;
  std::vector<ReducedWell> reduced_;
};

}  // namespace flow3d
