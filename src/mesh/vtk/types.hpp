#pragma once

// VTK's numbers for the shapes of cells, and its order of their points.

#include <algorithm>
#include <array>
#include <cstdint>

#include "mesh/cell.hpp"

namespace flow3d::vtk {

inline constexpr std::uint8_t line = 3;
inline constexpr std::uint8_t voxel = 11;
inline constexpr std::uint8_t wedge = 13;
inline constexpr std::uint8_t polyhedron = 42;

struct CellShape {
  int nodes;
  std::uint8_t type;
  const char* name;  ///< GEOS's name for a block of such cells.
};

/// By CellType.
inline constexpr std::array<CellShape, 11> shapes{{{4, 10, "tetrahedra"},
                                                   {5, 14, "pyramids"},
                                                   {6, wedge, "wedges"},
                                                   {8, 12, "hexahedra"},
                                                   {10, 15, "pentagonalPrisms"},
                                                   {12, 16, "hexagonalPrisms"},
                                                   {14, polyhedron, "heptagonalPrisms"},
                                                   {16, polyhedron, "octagonalPrisms"},
                                                   {18, polyhedron, "nonagonalPrisms"},
                                                   {20, polyhedron, "decagonalPrisms"},
                                                   {22, polyhedron, "hendecagonalPrisms"}}};

inline const CellShape& shape_of(CellType type) { return shapes.at(static_cast<int>(type)); }

/// The type of a 3-D cell with this many nodes.
inline CellType solid_with(int nodes) {
  return nodes < 6 ? cone_on(nodes - 1) : prism_on(nodes / 2);
}

/// A polyhedron's stream has its count of faces, and then each one's count of points and those.
template <class Index>
bool is_face_stream(const Index* at, const Index* end) {
  if (at >= end) return false;
  Index faces = *at++;
  for (; faces > 0 && at < end && 0 < *at && *at < end - at; --faces) at += *at + 1;
  return faces == 0 && at == end;
}

inline constexpr const char* face_stream_fault =
    "its numbers are not a count of faces and then, for each, a count of points and those points";

/// Converts VTK's node order to that of Cell. A voxel lists its base row by row, and before VTK 9.7
/// a wedge lists its base clockwise.
template <class Index>
void swap_order(int type, Index* nodes) {
  if (type == wedge) {
    std::swap(nodes[1], nodes[2]);
    std::swap(nodes[4], nodes[5]);
  } else if (type == voxel) {
    std::swap(nodes[2], nodes[3]);
    std::swap(nodes[6], nodes[7]);
  }
}

}  // namespace flow3d::vtk
