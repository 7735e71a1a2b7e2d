#include <fmt/format.h>

#include <optional>

#include "core/files.hpp"
#include "core/log.hpp"
#include "sparse/files/files.hpp"

namespace flow3d::matrix_files {
namespace {

/// Rank 0 writes the header, and then each rank's lines, a batch at a time.
template <class AppendLine>
void write_in_turn(MPI_Comm comm, const std::filesystem::path& path, const std::string& header,
                   GlobalIndex own_lines, const AppendLine& append_line) {
  constexpr GlobalIndex batch = 1 << 18;
  std::optional<WholeFile> file;
  on_first_rank(comm, [&] {
    check_replaceable(path, has_signature(path, signature));
    file.emplace(path).stream() << header;
  });
  const std::vector<GlobalIndex> lines = all_gather(comm, std::vector{own_lines}).items;
  for (int rank = 0; rank < size_of(comm); ++rank) {
    for (GlobalIndex first = 0; first < lines[rank]; first += batch) {
      std::string text;
      const GlobalIndex end = rank == rank_of(comm) ? std::min(first + batch, own_lines) : first;
      for (GlobalIndex k = first; k < end; ++k) append_line(k, std::back_inserter(text));
      for (const std::string& part : gather(comm, text)) file->stream() << part;
    }
  }
  on_first_rank(comm, [&] { file->finish(); });
}

}  // namespace

void write(const std::filesystem::path& path, const Matrix& A) {
  std::vector<Entry> entries = entries_of(A);
  if (!A.halo->ghosts().empty()) std::sort(entries.begin(), entries.end(), comes_before);
  const auto count = static_cast<GlobalIndex>(entries.size());
  write_in_turn(
      A.comm(), path,
      fmt::format("%%MatrixMarket matrix coordinate {}{} {} {}\n", signature, A.rows.total(),
                  A.halo->distribution().total(), global_sum(A.comm(), count)),
      count, [&](GlobalIndex k, auto out) {
        const auto& [i, j, value] = entries[k];
        fmt::format_to(out, "{} {} {}\n", i + 1, j + 1, value);
      });
}

void write(const std::filesystem::path& path, const Distribution& rows, const ConstVector& x) {
  const std::vector<double> values = to_host(x);
  write_in_turn(
      rows.comm, path, fmt::format("%%MatrixMarket matrix array {}{} 1\n", signature, rows.total()),
      rows.owned(), [&](GlobalIndex k, auto out) { fmt::format_to(out, "{}\n", values[k]); });
}

void write_system(const std::string& prefix, const Matrix& A, const ConstVector& b) {
  const std::string matrix = prefix + "_A.mtx";
  on_first_rank(A.comm(), [&] { make_folder(std::filesystem::absolute(matrix).parent_path()); });
  write(matrix, A);
  write(prefix + "_b.mtx", A.rows, b);
  log_line("dumped     {0}_A.mtx and {0}_b.mtx, which flow3d-solve reads", prefix);
}

}  // namespace flow3d::matrix_files
