#pragma once

// The keywords of a GRDECL file that fill and edit the cells' properties.

#include "mesh/corner_point/grid.hpp"
#include "mesh/corner_point/scanner.hpp"

namespace flow3d::corner_point {

/// Those that flow3d reads, whether it uses them or not.
const std::vector<std::string>& property_names();

class Editor {
 public:
  /// The grid must have its size.
  Editor(Scanner& scanner, Grid& grid) : scanner_(scanner), grid_(grid), box_{{}, grid.size} {}

  static bool takes(const std::string& keyword);
  void read(const std::string& keyword);

  /// Multiplies the multipliers of the faults' faces, once all is read.
  void apply_faults();

 private:
  struct FaultFaces {
    Piece cells;
    int axis, side;
  };

  struct Fault {
    std::vector<FaultFaces> faces;
    double multiplier = 1;
  };

  /// From six items. As in OPM Flow, it is `usual` if none is given, and otherwise those left out
  /// are the grid's ends.
  Piece box_in(const Record& record, std::size_t first, const Piece& usual) const;
  std::vector<double>& values_of(const std::string& property, const Location& where);

  /// visit(index) for each cell, i fastest.
  template <class Visit>
  void for_each_in(const Piece& box, const Visit& visit) const;

  void read_array(const std::string& property);
  void edit(const Record& record, const Piece& box);
  void add_faces(const Record& record);
  void set_multiplier(const Record& record);

  Scanner& scanner_;
  Grid& grid_;
  Piece box_;
  std::map<std::string, Fault> faults_;
};

}  // namespace flow3d::corner_point
