#include "output/outputs.hpp"
#include "sparse/files/files.hpp"

namespace flow3d {
namespace {

/// The index in the file of each local column: the cells by ascending id, with the wells after all
/// the cells.
std::vector<double> numbers_in_file(const Mesh& mesh, const Pattern& pattern) {
  const Matrix& A = pattern.matrix;
  std::vector<double> own(mesh.id.begin(), mesh.id.end());
  const auto has_gap = [&](GlobalIndex id) { return id < 0 || id >= mesh.total(); };
  if (global_max(mesh.comm(), std::any_of(mesh.id.begin(), mesh.id.end(), has_gap) ? 1 : 0) == 1) {
    std::vector<double> all = all_gather(mesh.comm(), own).items;
    std::sort(all.begin(), all.end());
    for (double& id : own)
      id = static_cast<double>(std::lower_bound(all.begin(), all.end(), id) - all.begin());
  }
  own.resize(A.rows.owned());
  auto next = static_cast<double>(mesh.total());
  for (const GlobalIndex row : pattern.well_rows) {
    if (A.rows.owns(row)) own[row - A.rows.first()] = next;
    ++next;
  }
  return to_host(A.halo->extend(A.space, to_device("dump::numbers", own)));
}

}  // namespace

void dump_system(const std::string& prefix, const Mesh& mesh, const Pattern& pattern,
                 const LinearSystem& system) {
  const Matrix& J = system.jacobian;
  const std::vector<double> numbers = numbers_in_file(mesh, pattern);
  const Matrix& nodes = pattern.matrix;
  const GlobalIndex unknowns = J.rows.total() / nodes.rows.total();
  const auto renumbered = [&](GlobalIndex row) {
    return unknowns * static_cast<GlobalIndex>(numbers[nodes.halo->to_local(row / unknowns)]) +
           row % unknowns;
  };

  std::vector<Entry> entries = entries_of(J);
  for (Entry& entry : entries)
    entry = {renumbered(entry.row), renumbered(entry.column), entry.value};
  std::vector<Entry> rhs;
  GlobalIndex row = J.rows.first();
  for (const double value : to_host(system.rhs)) rhs.push_back({renumbered(row++), 0, value});

  const Distribution rows = distribute_evenly(J.comm(), J.rows.total());
  matrix_files::write_system(prefix,
                             make_matrix(system.jacobian.space, rows, rows, std::move(entries)),
                             make_vector(rows, std::move(rhs)));
}

}  // namespace flow3d
