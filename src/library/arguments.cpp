#include "library/arguments.hpp"

#include <fmt/format.h>

#include <functional>

#include "core/error.hpp"
#include "library/memory.hpp"
#include "sparse/import.hpp"

namespace flow3d::library {

void check_arrays(const Csr& A) {
  if (A.columns.size != A.values.size) {
    throw bad_input(fmt::format("there are {} columns and {} values; give one of each for an entry",
                                A.columns.size, A.values.size));
  }
  if (A.first_index != 0 && A.first_index != 1)
    throw bad_input(fmt::format("the first index is {}; give 0 or 1", A.first_index));
  constexpr std::size_t absurd = std::size_t{1} << 60U;
  check_rank_size(static_cast<GlobalIndex>(std::min(A.offsets.size, absurd)),
                  static_cast<GlobalIndex>(std::min(A.values.size, absurd)), 1);
  check_memory("offsets", A.offsets.data, A.offsets.size * A.offsets.bytes, A.offsets.memory);
  check_memory("columns", A.columns.data, A.columns.size * A.columns.bytes, A.columns.memory);
  check_memory("values", A.values.data, bytes_of(A.values), A.values.memory);
}

void check_vectors(const char* name, const Distribution& rows, int count, Span<const double> span) {
  if (count < 0) throw bad_input(fmt::format("the count of vectors is {}; give 0 or more", count));
  if (span.size != static_cast<std::size_t>(count) * rows.owned()) {
    throw bad_input(fmt::format(
        "on rank {}, {} has {} elements{}, and the matrix {} rows", rows.rank, name, span.size,
        count == 1 ? "" : fmt::format(" for {} vectors", count), rows.owned()));
  }
  check_memory(name, span.data, bytes_of(span), span.memory);
}

void check_apart(const char* in, Span<const double> b, const char* out, Span<const double> x) {
  if (std::less()(b.data, x.data + x.size) && std::less()(x.data, b.data + b.size))
    throw bad_input(fmt::format("{0} and {1} overlap; give {1} an array of its own", in, out));
}

void check_agreement(MPI_Comm comm, const char* what, std::vector<double> choices) {
  const std::vector<double> own = choices;
  MPI_Bcast(choices.data(), static_cast<int>(choices.size()), MPI_DOUBLE, 0, comm);
  if (global_max(comm, choices == own ? 0 : 1) == 0) return;
  throw bad_input(fmt::format("the ranks have different {}; give all the same", what));
}

}  // namespace flow3d::library
