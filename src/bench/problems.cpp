#include "bench/problems.hpp"

#include <fmt/core.h>

#include "core/text.hpp"
#include "mesh/cartesian.hpp"
#include "runtime/collective.hpp"
#include "simulation/capacity.hpp"

namespace flow3d::bench {
namespace {

constexpr int largest_size = 10'000;

Rock rock_of(const ProblemName& name, const std::filesystem::path& spe10_folder) {
  if (name.family == Family::poisson) return uniform_rock(name.size);
  if (name.family == Family::channels) return channel_rock(name.size);
  return spe10_rock(spe10_folder, name.size);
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

/// -div (K grad p) = 0, with p = 1 on the face y = 0 and p = 0 opposite; or Poisson's equation with
/// b = 1, and p = 0 one cell outside each face.
void set_system(const Rock& rock, const Mesh& mesh, const InitialFields& fields, Problem& problem) {
  const Matrix& T = problem.model.pattern.matrix;
  const std::vector<int> offsets = to_host(T.offsets);
  const std::vector<int> columns = to_host(T.columns);
  std::vector<double> values = to_host(T.values);
  std::vector<double> b(mesh.owned(), 1);
  const bool poisson = problem.name.family == Family::poisson;
  const Vec3& h = rock.cell_size;

  for (int i = 0; i < mesh.owned(); ++i) {
    double diagonal = 0;
    int own_entry = 0;
    for (int k = offsets[i]; k < offsets[i + 1]; ++k) {
      if (columns[k] == i) own_entry = k;
      diagonal += values[k];
      values[k] = -values[k];
    }
    if (!poisson) {
      const GlobalIndex y = mesh.id[i] / rock.cells[0] % rock.cells[1];
      const double half = fields.permeability[1][i] * h[0] * h[2] / (h[1] / 2);
      b[i] = y == 0 ? half : 0;
      diagonal += b[i] + (y == rock.cells[1] - 1 ? half : 0);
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
  const std::vector<std::string> families{"poisson", "spe10", "channels"};
  if (size < 1 || size > largest_size || !contains(families, words[0])) {
    throw bad_input(fmt::format(
        "there is no problem '{}'; there are poisson-N, channels-N, spe10 and spe10-N, with N from "
        "1 to {}, and each with -rcm at the end",
        excerpt(text), largest_size));
  }
  const auto family = std::find(families.begin(), families.end(), words[0]) - families.begin();
  return {text, static_cast<Family>(family), size, renumbered};
}

Problem make_problem(const ProblemName& name, const std::filesystem::path& spe10_folder) {
  MPI_Comm comm = MPI_COMM_WORLD;
  Rock rock;
  collectively(comm, [&] { rock = rock_of(name, spe10_folder); });
  const Case input = water_in(rock, name.text);
  const Index3 split = choose_split(rock.cells, size_of(comm), std::nullopt);
  check_capacity(comm, input.grid, split);
  const Mesh mesh = make_cartesian_mesh(comm, input.grid, split);

  InitialFields fields;
  fields.porosity.assign(mesh.owned(), 0.2);
  for (std::vector<double>& k : fields.permeability) k.resize(mesh.owned());
  const Piece piece = piece_of(rank_of(comm), rock.cells, split);
  for_each_cell(piece, [&](int i, const Index3& cell) {
    const Vec3 k = rock.permeability(cell);
    for (int axis = 0; axis < 3; ++axis) fields.permeability[axis][i] = k[axis];
  });

  Problem problem{name, piece, make_model(mesh, fields, input), {}, {}};
  set_system(rock, mesh, fields, problem);
  if (name.renumbered) renumber(problem.A, problem.b);
  return problem;
}

}  // namespace flow3d::bench
