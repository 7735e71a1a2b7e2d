#include "bench/traffic.hpp"

#include <algorithm>
#include <optional>
#include <utility>

#include "runtime/collective.hpp"

namespace flow3d::bench {
namespace {

struct Counter {
  Traffic traffic;
  Exchange sent{}, received{};  ///< Since the last wait.
};

std::optional<Counter> counter;

void add_message(Exchange& exchange, int count, MPI_Datatype type) {
  int bytes = 0;
  PMPI_Type_size(type, &bytes);
  exchange.bytes += std::int64_t{count} * bytes;
  ++exchange.messages;
}

void end_exchange() {
  const Exchange sent = std::exchange(counter->sent, {});
  const Exchange received = std::exchange(counter->received, {});
  if (sent.messages + received.messages == 0) return;
  counter->traffic.exchanges.push_back(
      {std::max(sent.bytes, received.bytes), std::max(sent.messages, received.messages)});
}

}  // namespace

Traffic count_traffic(const std::function<void()>& work) {
  counter.emplace();
  work();
  Traffic traffic = std::move(counter->traffic);
  counter.reset();
  std::vector<Exchange>& all = traffic.exchanges;
  std::stable_sort(all.begin(), all.end(),
                   [](Exchange a, Exchange b) { return a.bytes > b.bytes; });
  const int count = global_max(MPI_COMM_WORLD, static_cast<int>(all.size()));
  all.resize(count);
  MPI_Allreduce(MPI_IN_PLACE, all.data(), 2 * count, MPI_INT64_T, MPI_MAX, MPI_COMM_WORLD);
  traffic.reductions = global_max(MPI_COMM_WORLD, traffic.reductions);
  return traffic;
}

}  // namespace flow3d::bench

using flow3d::bench::counter;

// NOLINTBEGIN(readability-inconsistent-declaration-parameter-name): each MPI has its own names
int MPI_Isend(const void* data, int count, MPI_Datatype type, int rank, int tag, MPI_Comm comm,
              MPI_Request* request) {
  if (counter) flow3d::bench::add_message(counter->sent, count, type);
  return PMPI_Isend(data, count, type, rank, tag, comm, request);
}

int MPI_Irecv(void* data, int count, MPI_Datatype type, int rank, int tag, MPI_Comm comm,
              MPI_Request* request) {
  if (counter) flow3d::bench::add_message(counter->received, count, type);
  return PMPI_Irecv(data, count, type, rank, tag, comm, request);
}

int MPI_Waitall(int count, MPI_Request* requests, MPI_Status* statuses) {
  if (counter) flow3d::bench::end_exchange();
  return PMPI_Waitall(count, requests, statuses);
}

int MPI_Allreduce(const void* from, void* to, int count, MPI_Datatype type, MPI_Op operation,
                  MPI_Comm comm) {
  if (counter) ++counter->traffic.reductions;
  return PMPI_Allreduce(from, to, count, type, operation, comm);
}

int MPI_Allgatherv(const void* from, int count, MPI_Datatype from_type, void* to, const int* counts,
                   const int* starts, MPI_Datatype to_type, MPI_Comm comm) {
  if (counter) ++counter->traffic.reductions;
  return PMPI_Allgatherv(from, count, from_type, to, counts, starts, to_type, comm);
}
// NOLINTEND(readability-inconsistent-declaration-parameter-name)
