#include "sparse/halo.hpp"

#include <algorithm>
#include <cassert>
#include <numeric>

#include "core/config.hpp"
#include "runtime/collective.hpp"
#include "runtime/runtime.hpp"
#include "sparse/distribution.hpp"

namespace flow3d {

Distribution distribute(MPI_Comm comm, int owned) {
  std::vector<GlobalIndex> starts(size_of(comm) + 1);
  const GlobalIndex count = owned;
  MPI_Allgather(&count, 1, MPI_INT64_T, &starts[1], 1, MPI_INT64_T, comm);
  std::partial_sum(starts.begin(), starts.end(), starts.begin());
  return {comm, rank_of(comm), starts};
}

Distribution distribute_evenly(MPI_Comm comm, GlobalIndex rows) {
  const int ranks = size_of(comm);
  return distribute(comm, static_cast<int>(rows / ranks + (rank_of(comm) < rows % ranks ? 1 : 0)));
}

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
  assert(ghost != ghosts_.end() && *ghost == index);
  return owned() + static_cast<int>(ghost - ghosts_.begin());
}

GlobalIndex Halo::to_global(int index) const {
  return index < owned() ? distribution_.first() + index : ghosts_[index - owned()];
}

void Halo::exchange(const Space& space, const Vector& x) const {
  pack_and_begin(space, x, x.slice(owned(), ghosts_.size()));
  end();
}

ConstVector Halo::extend(const Space& space, const ConstVector& x) const {
  if (ghosts_.empty()) {
    pack_and_begin(space, x, {});
    end();
    return x;
  }
  const Vector& extended = buffers().extended;
  pack_and_begin(space, x, extended.slice(owned(), ghosts_.size()));
  copy(space, x, extended.slice(0, owned()));
  end();
  return extended;
}

void Halo::pack_and_begin(const Space& space, const ConstVector& owned,
                          const Vector& ghosts) const {
  if (requests_.empty()) return;
  gather(space, owned, exported(), buffers().outgoing);
  begin(space, buffers().outgoing, ghosts);
}

void Halo::begin(const Space& space, const ConstVector& outgoing, const Vector& ghosts) const {
  if (requests_.empty()) return;
  assert(!arriving_ && outgoing.size() == exported_.size() && ghosts.size() == ghosts_.size());
  const device::Region region("halo::begin");
  space.fence();  // MPI does not wait for kernels.
  const double* from = outgoing.data();
  double* to = ghosts.data();
  if (through_host()) {
    device::copy_out(from, buffers().host_outgoing.data(), outgoing.size() * sizeof(double));
    from = buffers().host_outgoing.data();
    to = buffers().host_incoming.data();
  }
  MPI_Request* request = requests_.data();
  for (const auto& [rank, first, count] : receives_)
    MPI_Irecv(to + first, count, MPI_DOUBLE, rank, halo_tag, distribution_.comm, request++);
  for (const auto& [rank, first, count] : sends_)
    MPI_Isend(from + first, count, MPI_DOUBLE, rank, halo_tag, distribution_.comm, request++);
  arriving_ = ghosts;
}

void Halo::end() const {
  if (requests_.empty()) return;
  assert(arriving_);
  const device::Region region("halo::end");
  MPI_Waitall(static_cast<int>(requests_.size()), requests_.data(), MPI_STATUSES_IGNORE);
  if (through_host()) copy_in(buffers().host_incoming, *arriving_);
  arriving_.reset();
}

}  // namespace flow3d
