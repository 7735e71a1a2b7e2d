#include "sparse/halo.hpp"

#include <algorithm>

#include "core/config.hpp"
#include "runtime/collective.hpp"
#include "runtime/runtime.hpp"

namespace flow3d {
namespace {

constexpr int halo_tag = 1;

bool through_host() { return config::has_gpu && !machine().gpu_aware_mpi.confirmed; }

}  // namespace

Halo::Halo(Distribution distribution, std::vector<GlobalIndex> ghosts)
    : distribution_(std::move(distribution)), ghosts_(std::move(ghosts)) {
  std::sort(ghosts_.begin(), ghosts_.end());
  ghosts_.erase(std::unique(ghosts_.begin(), ghosts_.end()), ghosts_.end());

  std::vector<std::vector<int>> wanted(distribution_.ranks());
  for (const GlobalIndex ghost : ghosts_) {
    const int owner = distribution_.owner(ghost);
    wanted[owner].push_back(static_cast<int>(ghost - distribution_.starts[owner]));
  }
  const ByRank<int> asked = all_to_all(distribution_.comm, wanted);

  for (int rank = 0, received = 0; rank < distribution_.ranks(); ++rank) {
    const int incoming = static_cast<int>(wanted[rank].size());
    const int outgoing = asked.offsets[rank + 1] - asked.offsets[rank];
    if (incoming > 0) receives_.push_back({rank, received, incoming});
    if (outgoing > 0) sends_.push_back({rank, asked.offsets[rank], outgoing});
    received += incoming;
  }
  requests_.resize(sends_.size() + receives_.size());
  exported_ = asked.items;
}

Halo::Buffers& Halo::buffers() const {
  if (buffers_) return *buffers_;
  const std::size_t extended = ghosts_.empty() ? 0 : owned_and_ghosts();
  return buffers_.emplace(Buffers{to_device("halo::exported", exported_),
                                  Vector("halo::outgoing", exported_.size()),
                                  Vector("halo::extended", extended),
                                  std::vector<double>(through_host() ? exported_.size() : 0),
                                  std::vector<double>(through_host() ? ghosts_.size() : 0)});
}

int Halo::to_local(GlobalIndex index) const {
  if (distribution_.owns(index)) return static_cast<int>(index - distribution_.first());
  const auto ghost = std::lower_bound(ghosts_.begin(), ghosts_.end(), index);
  return owned() + static_cast<int>(ghost - ghosts_.begin());
}

GlobalIndex Halo::to_global(int index) const {
  return index < owned() ? distribution_.first() + index : ghosts_[index - owned()];
}

void Halo::exchange(const Vector& x) const { fetch(x, x.slice(owned(), ghosts_.size())); }

ConstVector Halo::extend(const ConstVector& x) const {
  if (ghosts_.empty()) {
    fetch(x, {});
    return x;
  }
  const Vector& extended = buffers().extended;
  copy(x, extended.slice(0, owned()));
  exchange(extended);
  return extended;
}

void Halo::fetch(const ConstVector& owned, const Vector& ghosts) const {
  if (requests_.empty()) return;
  gather(owned, exported(), buffers().outgoing);
  trade(buffers().outgoing, ghosts);
}

void Halo::trade(const ConstVector& outgoing, const Vector& ghosts) const {
  if (requests_.empty()) return;
  std::vector<double>& host_outgoing = buffers().host_outgoing;
  std::vector<double>& host_incoming = buffers().host_incoming;
  device::fence();  // MPI does not wait for kernels.
  if (through_host()) {
    device::copy_out(outgoing.data(), host_outgoing.data(), outgoing.size() * sizeof(double));
    send_and_receive(host_outgoing.data(), host_incoming.data());
    device::copy_in(host_incoming.data(), ghosts.data(), ghosts.size() * sizeof(double));
  } else {
    send_and_receive(outgoing.data(), ghosts.data());
  }
}

void Halo::send_and_receive(const double* outgoing, double* incoming) const {
  MPI_Request* request = requests_.data();
  for (const auto& [rank, first, count] : receives_) {
    MPI_Irecv(incoming + first, count, MPI_DOUBLE, rank, halo_tag, distribution_.comm, request++);
  }
  for (const auto& [rank, first, count] : sends_) {
    MPI_Isend(outgoing + first, count, MPI_DOUBLE, rank, halo_tag, distribution_.comm, request++);
  }
  MPI_Waitall(static_cast<int>(requests_.size()), requests_.data(), MPI_STATUSES_IGNORE);
}

}  // namespace flow3d
