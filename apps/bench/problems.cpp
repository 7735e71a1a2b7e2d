#include "bench/problems.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <regex>

#include "core/log.hpp"
#include "core/text.hpp"
#include "mesh/box.hpp"
#include "mesh/graph.hpp"
#include "mesh/whole_mesh.hpp"
#include "runtime/collective.hpp"
#include "simulation/capacity.hpp"
#include "sparse/files/files.hpp"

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
    input.mesh.axes[axis] = {{0, rock.cells[axis] * rock.cell_size[axis]}, {rock.cells[axis]}, {0}};
  }
  input.mesh.where = {name};
  input.mesh.block_at = {0};
  input.region_of_block = {0};
  input.regions.resize(1);
  input.regions[0].material.fluid.compressibility = 4e-10;
  return input;
}

Mesh mesh_of(const ProblemName& name, const Rock& rock, const MeshInput& box, Piece& piece) {
  MPI_Comm comm = MPI_COMM_WORLD;
  if (name.family == Family::tets) {
    WholeMesh grid;
    on_first_rank(comm, [&] { grid = cut_into_tetrahedra(rock, name.text); });
    return distribute_mesh(comm, grid, Partitioner::metis);
  }
  const Index3 split = choose_split(rock.cells, size_of(comm), std::nullopt);
  check_capacity(comm, box, split);
  piece = piece_of(rank_of(comm), rock.cells, split);
  return make_box_mesh(comm, box, split);
}

/// The sum of a cell's half transmissibilities to its outer faces on the plane at y.
double boundary_at(double y, const Mesh& mesh, const InitialFields& fields, int i) {
  double sum = 0;
  for (int side = i * mesh.most_faces(); mesh.cell_of(side) == i; ++side) {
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
      b[i] = boundary_at(mesh.lower[1], mesh, fields, i);
      diagonal += b[i] + boundary_at(mesh.upper[1], mesh, fields, i);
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
  const Mesh mesh = mesh_of(name, rock, input.mesh, piece);

  InitialFields fields;
  fields.porosity.assign(mesh.owned(), 0.2);
  for (std::vector<double>& k : fields.permeability) k.resize(mesh.owned());
  const Piece whole{{}, rock.cells};
  const int cuts = name.family == Family::tets ? 6 : 1;
  for_each_on_host(mesh.owned(), [&](std::size_t i) {
    const Vec3 k = rock.permeability(whole.cell_at(mesh.id[i] / cuts));
    for (int axis = 0; axis < 3; ++axis) fields.permeability[axis][i] = k[axis];
  });

  Problem problem{name, piece, make_model(space, mesh, fields, input), {}, {}};
  set_system(mesh, fields, problem);
  if (name.renumbered) renumber(problem.A, problem.b);
  return problem;
}

// A user's own system as a problem.

namespace {

/// Empty if there is none.
std::filesystem::path right_side_beside(const std::string& matrix) {
  std::smatch name;
  if (!std::regex_match(matrix, name, std::regex(R"((.*?)(_A)?\.mtx(\.gz|\.xz)?)"))) return {};
  for (const char* ending : {"_b.mtx", "_b.mtx.gz", "_b.mtx.xz"}) {
    std::error_code ignored;
    if (std::filesystem::exists(name.str(1) + ending, ignored)) return name.str(1) + ending;
  }
  return {};
}

}  // namespace

Problem read_problem(const ProblemName& name) {
  MPI_Comm comm = MPI_COMM_WORLD;
  matrix_files::StoredSystem stored =
      matrix_files::read_system(comm, name.text, right_side_beside(name.text));
  const Distribution rows = distribute_evenly(comm, stored.rows);
  Problem problem{name, {}, {}, make_matrix(space, rows, rows, std::move(stored.matrix)), {}};
  problem.b = stored.b ? make_vector(rows, std::move(*stored.b))
                       : filled(space, "bench::b", rows.owned(), 1);
  if (extremes(space, comm, problem.b).magnitude() == 0)
    throw bad_input(stored.b_file + ": b is zero, so there is nothing to time; give another");

  Arena arena;
  problem.properties = properties_of(problem.A, row_statistics(problem.A, arena), 1, arena);
  if (problem.properties.negative) {  // hypre's CG needs a positive diagonal.
    axpby(space, 0, problem.A.values, -1, problem.A.values);
    axpby(space, 0, problem.b, -1, problem.b);
  }
  log_line("\nA          {}: {}", name.text, describe(problem.properties));
  log_line("b          {}",
           stored.b ? stored.b_file : "all ones, since no NAME_b.mtx is beside it");
  return problem;
}

void renumber(Matrix& A, Vector& b) {
  const Graph graph{to_host(A.offsets), to_host(A.columns)};
  const std::vector<int>& offsets = graph.offsets;
  const std::vector<int>& columns = graph.columns;
  const std::vector<int> old = reverse_cuthill_mckee(graph).vertices;
  const std::vector<int> number = places_in(old);

  std::vector<int> new_offsets{0};
  std::vector<int> new_columns;
  std::vector<int> sources;
  for (const int i : old) {
    for (int k = offsets[i]; k < offsets[i + 1]; ++k) sources.push_back(k);
    std::sort(sources.begin() + new_offsets.back(), sources.end(),
              [&](int k, int m) { return number[columns[k]] < number[columns[m]]; });
    new_offsets.push_back(static_cast<int>(sources.size()));
  }
  new_columns.reserve(sources.size());
  for (const int k : sources) new_columns.push_back(number[columns[k]]);

  const auto permuted = [](const ConstVector& x, const std::vector<int>& from) {
    Vector y("bench::renumbered", x.size());
    gather(space, x, to_device("bench::order", from), y);
    return y;
  };
  A = {A.rows,
       A.halo,
       to_device("bench::offsets", new_offsets),
       to_device("bench::columns", new_columns),
       permuted(A.values, sources),
       space};
  b = permuted(b, old);
}

}  // namespace flow3d::bench
