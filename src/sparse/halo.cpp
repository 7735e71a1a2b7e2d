#include "sparse/halo.hpp"

#include <algorithm>
#include <cassert>
#include <numeric>
#include <utility>

#include "core/config.hpp"
#include "runtime/collective.hpp"
#include "runtime/runtime.hpp"
#include "sparse/distribution.hpp"

namespace flow3d {

Distribution distribute(MPI_Comm comm, int owned, GlobalIndex origin) {
  std::vector<GlobalIndex> starts(size_of(comm) + 1, origin);
  const GlobalIndex count = owned;
  MPI_Allgather(&count, 1, MPI_INT64_T, &starts[1], 1, MPI_INT64_T, comm);
  std::partial_sum(starts.begin(), starts.end(), starts.begin());
  return {comm, rank_of(comm), starts};
}

Distribution distribute_evenly(MPI_Comm comm, GlobalIndex rows) {
  const int ranks = size_of(comm);
  return distribute(comm, static_cast<int>(rows / ranks + (rank_of(comm) < rows % ranks ? 1 : 0)));
}

Distribution agglomerate(Distribution rows, GlobalIndex least) {
  std::vector<GlobalIndex>& starts = rows.starts;
  for (auto first = starts.begin(); first + 1 != starts.end();) {
    auto end = std::lower_bound(first + 1, starts.end() - 1, *first + least);
    if (starts.back() - *end < least) end = starts.end() - 1;  // Too few are left for a group.
    std::fill(first + 1, end, *end);
    first = end;
  }
  return rows;
}

int count_owners(const Distribution& rows) {
  int owners = 0;
  for (int rank = 0; rank < rows.ranks(); ++rank)
    owners += rows.starts[rank + 1] > rows.starts[rank] ? 1 : 0;
  return owners;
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
  return buffers_.emplace(Buffers{to_device("halo::exported", exported_),
                                  Vector("halo::outgoing", exported_.size()), Vector(),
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
  Vector& extended = buffers().extended;
  if (extended.size() == 0) extended = Vector("halo::extended", owned_and_ghosts());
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

void Halo::post(const void* outgoing, void* ghosts, int item_bytes) const {
  MPI_Request* request = requests_.data();
  for (const auto& [rank, first, count] : receives_) {
    MPI_Irecv(static_cast<char*>(ghosts) + std::ptrdiff_t{first} * item_bytes, count * item_bytes,
              MPI_BYTE, rank, halo_tag, distribution_.comm, request++);
  }
  for (const auto& [rank, first, count] : sends_) {
    MPI_Isend(static_cast<const char*>(outgoing) + std::ptrdiff_t{first} * item_bytes,
              count * item_bytes, MPI_BYTE, rank, halo_tag, distribution_.comm, request++);
  }
}

void Halo::wait() const {
  MPI_Waitall(static_cast<int>(requests_.size()), requests_.data(), MPI_STATUSES_IGNORE);
}

void Halo::begin_bytes(const Space& space, const void* outgoing, void* ghosts,
                       int item_bytes) const {
  if (requests_.empty()) return;
  assert(!arriving_);
  const device::Region region("halo::begin");
  space.fence();  // MPI does not wait for kernels.
  arriving_ = {ghosts, ghosts_.size() * item_bytes};
  if (!through_host()) return post(outgoing, ghosts, item_bytes);
  Buffers& host = buffers();
  device::copy_out(outgoing, host.host_outgoing.data(), exported_.size() * item_bytes);
  post(host.host_outgoing.data(), host.host_incoming.data(), item_bytes);
}

void Halo::end() const {
  if (requests_.empty()) return;
  const device::Region region("halo::end");
  const auto [ghosts, bytes] = std::exchange(arriving_, std::nullopt).value();
  wait();
  if (through_host()) device::copy_in(buffers().host_incoming.data(), ghosts, bytes);
}

}  // namespace flow3d
