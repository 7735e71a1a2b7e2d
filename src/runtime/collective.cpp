#include "runtime/collective.hpp"

#include <algorithm>
#include <cmath>

#include "runtime/failure.hpp"

namespace flow3d {

int rank_of(MPI_Comm comm) {
  int rank = 0;
  MPI_Comm_rank(comm, &rank);
  return rank;
}

int size_of(MPI_Comm comm) {
  int size = 0;
  MPI_Comm_size(comm, &size);
  return size;
}

std::vector<std::string> gather(MPI_Comm comm, const std::string& text) {
  const auto [letters, offsets] = gather(comm, std::vector<char>(text.begin(), text.end()));
  if (rank_of(comm) != 0) return {};

  std::vector<std::string> texts(size_of(comm));
  for (std::size_t rank = 0; rank < texts.size(); ++rank) {
    texts[rank].assign(letters.begin() + offsets[rank], letters.begin() + offsets[rank + 1]);
  }
  return texts;
}

Extremes global_extremes(MPI_Comm comm, const std::vector<double>& values) {
  const auto [min, max] = std::minmax_element(values.begin(), values.end());
  return {global_min(comm, values.empty() ? HUGE_VAL : *min),
          global_max(comm, values.empty() ? -HUGE_VAL : *max)};
}

void collectively(MPI_Comm comm, const std::function<void()>& work) {
  const int nobody = size_of(comm);
  int failed = nobody;
  int status = 0;
  std::string message;
  try {
    work();
  } catch (const std::exception& exception) {
    const Error error = as_error(exception);
    failed = rank_of(comm);
    status = static_cast<int>(error.status());
    message = error.what();
  }

  failed = global_min(comm, failed);
  if (failed == nobody) return;
  int length = static_cast<int>(message.size());
  MPI_Bcast(&status, 1, MPI_INT, failed, comm);
  MPI_Bcast(&length, 1, MPI_INT, failed, comm);
  message.resize(length);
  MPI_Bcast(message.data(), length, MPI_CHAR, failed, comm);
  throw Error(static_cast<ExitStatus>(status), message);
}

void on_first_rank(MPI_Comm comm, const std::function<void()>& work) {
  collectively(comm, [&] {
    if (rank_of(comm) == 0) work();
  });
}

}  // namespace flow3d
