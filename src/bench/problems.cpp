#include "bench/problems.hpp"

#include <fmt/format.h>

#include "core/text.hpp"
#include "mesh/cartesian.hpp"
#include "mesh/unstructured.hpp"
#include "runtime/collective.hpp"
#include "simulation/capacity.hpp"

namespace flow3d::bench {
namespace {

constexpr int largest_size = 10'000;

Rock rock_of(const ProblemName& name, const std::filesystem::path& spe10_folder) {
  if (name.family == Family::poisson) return uniform_rock(name.size);
  if (name.family == Family::spe10) return spe10_rock(spe10_folder, name.size);
  return channel_rock(name.size);
}

Case water_in(const Rock& rock, const std::string& name) {
  Case input;
  for (int axis = 0; axis < 3; ++axis) {
    input.grid.axes[axis] = {{0, rock.cells[axis] * rock.cell_size[axis]}, {rock.cells[axis]}, {0}};
  }
  input.grid.where = {name};
  input.grid.block_at = {0};
  input.region_of_block = {0};
  input.regions.resize(1);
  input.regions[0].material.fluid.compressibility = 4e-10;
  return input;
}

Mesh mesh_of(const ProblemName& name, const Rock& rock, const MeshInput& box, Piece& piece) {
  MPI_Comm comm = MPI_COMM_WORLD;
  if (name.family == Family::tets) {
    UnstructuredGrid grid;
    on_first_rank(comm, [&] { grid = cut_into_tetrahedra(rock, name.text); });
    return make_unstructured_mesh(comm, grid, Partitioner::metis);
  }
  const Index3 split = choose_split(rock.cells, size_of(comm), std::nullopt);
  check_capacity(comm, box, split);
  piece = piece_of(rank_of(comm), rock.cells, split);
  return make_cartesian_mesh(comm, box, split);
}

/// The sum of a cell's half transmissibilities to its outer faces on the plane at y.
double opening_at(double y, const Mesh& mesh, const InitialFields& fields, int i) {
  double sum = 0;
  for (int side = i * mesh.neighbours.width; mesh.cell_of(side) == i; ++side) {
    if (mesh.is_inner(side) || mesh.face(side).centre[1] != y) continue;
    sum += half_transmissibility(mesh.face(side), mesh.centre[i], {fields.k0(i), {}}).value;
  }
  return sum;
}

/// -div (K grad p) = 0, with p = 1 on the face y = 0 and p = 0 opposite; or Poisson's equation with
/// b = 1, and p = 0 one cell outside each face.
void set_system(const Mesh& mesh, const InitialFields& fields, Problem& problem) {
  const Matrix& T = problem.model.pattern.matrix;
  const std::vector<int> offsets = to_host(T.offsets);
  const std::vector<int> columns = to_host(T.columns);
  std::vector<double> values = to_host(T.values);
  std::vector<double> b(mesh.owned(), 1);
  const bool poisson = problem.name.family == Family::poisson;

  for (int i = 0; i < mesh.owned(); ++i) {
    double diagonal = 0;
    int own_entry = 0;
    for (int k = offsets[i]; k < offsets[i + 1]; ++k) {
      if (columns[k] == i) own_entry = k;
      diagonal += values[k];
      values[k] = -values[k];
    }
    if (!poisson) {
      b[i] = opening_at(mesh.lower[1], mesh, fields, i);
      diagonal += b[i] + opening_at(mesh.upper[1], mesh, fields, i);
    }
    values[own_entry] = poisson ? 6 : diagonal;
  }
  problem.A = T;
  problem.A.values = to_device("bench::values", values);
  problem.b = to_device("bench::b", b);
}

}  // namespace

ProblemName parse_problem(const std::string& text) {
  std::vector<std::string> words = split(text, "-");
  const bool renumbered = words.size() > 1 && words.back() == "rcm";
  if (renumbered) words.pop_back();
  if (words == std::vector<std::string>{"spe10"}) words.emplace_back("1");

  const int size = words.size() == 2 ? parse_integer(words[1]).value_or(0) : 0;
  const std::vector<std::string> families{"poisson", "spe10", "channels", "tets"};
  if (size < 1 || size > largest_size || !contains(families, words[0])) {
    std::error_code ignored;
    if (text.find_first_of("./") != std::string::npos || std::filesystem::exists(text, ignored))
      return {text, Family::file, 0, false};
    throw bad_input(fmt::format(
        "there is no problem '{}'; there are poisson-N, channels-N, tets-N, spe10 and "
        "spe10-N, with N from 1 to {}, and each with -rcm at the end; or give a matrix's file",
        excerpt(text), largest_size));
  }
  const auto family = std::find(families.begin(), families.end(), words[0]) - families.begin();
  return {text, static_cast<Family>(family), size, renumbered};
}

Problem make_problem(const ProblemName& name, const std::filesystem::path& spe10_folder) {
  if (name.family == Family::file) return read_problem(name);
  MPI_Comm comm = MPI_COMM_WORLD;
  Rock rock;
  collectively(comm, [&] { rock = rock_of(name, spe10_folder); });
  const Case input = water_in(rock, name.text);
  Piece piece;
  const Mesh mesh = mesh_of(name, rock, input.grid, piece);

  InitialFields fields;
  fields.porosity.assign(mesh.owned(), 0.2);
  for (std::vector<double>& k : fields.permeability) k.resize(mesh.owned());
  const Piece whole{{}, rock.cells};
  const int cuts = name.family == Family::tets ? 6 : 1;
  for_each_on_host(mesh.owned(), [&](std::size_t i) {
    const Vec3 k = rock.permeability(whole.cell_at(mesh.id[i] / cuts));
    for (int axis = 0; axis < 3; ++axis) fields.permeability[axis][i] = k[axis];
  });

  Problem problem{name, piece, make_model(mesh, fields, input), {}, {}};
  set_system(mesh, fields, problem);
  if (name.renumbered) renumber(problem.A, problem.b);
  return problem;
}

}  // namespace flow3d::bench
