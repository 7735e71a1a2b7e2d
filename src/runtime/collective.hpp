#pragma once

// Every function here that takes a communicator, other than the first two, is collective.

#include <mpi.h>

#include <cstdint>
#include <functional>
#include <numeric>
#include <string>
#include <type_traits>
#include <vector>

namespace flow3d {

int rank_of(MPI_Comm comm);
int size_of(MPI_Comm comm);

template <class T>
T all_reduce(MPI_Comm comm, T value, MPI_Op operation) {
  static_assert(std::is_same_v<T, double> || std::is_same_v<T, std::int64_t> ||
                std::is_same_v<T, int>);
  MPI_Datatype type = std::is_same_v<T, double> ? MPI_DOUBLE
                      : std::is_same_v<T, int>  ? MPI_INT
                                                : MPI_INT64_T;
  MPI_Allreduce(MPI_IN_PLACE, &value, 1, type, operation, comm);
  return value;
}

template <class T>
T global_sum(MPI_Comm comm, T value) {
  return all_reduce(comm, value, MPI_SUM);
}

template <class T>
T global_max(MPI_Comm comm, T value) {
  return all_reduce(comm, value, MPI_MAX);
}

template <class T>
T global_min(MPI_Comm comm, T value) {
  return all_reduce(comm, value, MPI_MIN);
}

struct Extremes {
  double min;
  double max;

  double magnitude() const { return -min > max ? -min : max; }
};

Extremes global_extremes(MPI_Comm comm, const std::vector<double>& values);

/// Items grouped by rank: those of rank r are items[offsets[r]] up to items[offsets[r + 1]].
template <class T>
struct ByRank {
  std::vector<T> items;
  std::vector<int> offsets;
};

template <class T>
ByRank<T> room_for(const std::vector<int>& counts) {
  ByRank<T> room{{}, std::vector<int>(counts.size() + 1)};
  std::partial_sum(counts.begin(), counts.end(), room.offsets.begin() + 1);
  room.items.resize(room.offsets.back());
  return room;
}

/// An MPI datatype for one T, so that MPI's int counts are of items and not of bytes.
template <class T>
struct ItemType {
  static_assert(std::is_trivially_copyable_v<T>);

  ItemType() {
    MPI_Type_contiguous(sizeof(T), MPI_BYTE, &type);
    MPI_Type_commit(&type);
  }
  ~ItemType() { MPI_Type_free(&type); }
  ItemType(const ItemType&) = delete;
  ItemType& operator=(const ItemType&) = delete;

  MPI_Datatype type = MPI_DATATYPE_NULL;
};

/// Sends outgoing[r] to rank r, and returns what each rank sent here.
template <class T>
ByRank<T> all_to_all(MPI_Comm comm, const std::vector<std::vector<T>>& outgoing) {
  ByRank<T> sent{{}, {0}};
  std::vector<int> sent_counts;
  for (const std::vector<T>& items : outgoing) {
    sent.items.insert(sent.items.end(), items.begin(), items.end());
    sent.offsets.push_back(static_cast<int>(sent.items.size()));
    sent_counts.push_back(static_cast<int>(items.size()));
  }

  std::vector<int> counts(outgoing.size());
  MPI_Alltoall(sent_counts.data(), 1, MPI_INT, counts.data(), 1, MPI_INT, comm);
  ByRank<T> received = room_for<T>(counts);
  const ItemType<T> item;
  MPI_Alltoallv(sent.items.data(), sent_counts.data(), sent.offsets.data(), item.type,
                received.items.data(), counts.data(), received.offsets.data(), item.type, comm);
  return received;
}

/// Every rank's items on rank 0, and nothing on the others.
template <class T>
ByRank<T> gather(MPI_Comm comm, std::vector<T> items) {
  std::vector<std::vector<T>> outgoing(size_of(comm));
  outgoing[0] = std::move(items);
  return all_to_all(comm, outgoing);
}

/// The same for texts.
std::vector<std::string> gather(MPI_Comm comm, const std::string& text);

/// Every rank's items on every rank.
template <class T>
ByRank<T> all_gather(MPI_Comm comm, const std::vector<T>& items) {
  const int count = static_cast<int>(items.size());
  std::vector<int> counts(size_of(comm));
  MPI_Allgather(&count, 1, MPI_INT, counts.data(), 1, MPI_INT, comm);
  ByRank<T> all = room_for<T>(counts);
  const ItemType<T> item;
  MPI_Allgatherv(items.data(), count, item.type, all.items.data(), counts.data(),
                 all.offsets.data(), item.type, comm);
  return all;
}

/// Rank 0's items on every rank.
template <class T>
std::vector<T> broadcast(MPI_Comm comm, const std::vector<T>& items) {
  return all_gather(comm, rank_of(comm) == 0 ? items : std::vector<T>()).items;
}

/// Runs work that sends no messages. If it throws on any rank, every rank throws the Error of
/// the lowest such rank, so that none is left waiting.
void collectively(MPI_Comm comm, const std::function<void()>& work);

/// Like `collectively`, but only rank 0 runs the work.
void on_first_rank(MPI_Comm comm, const std::function<void()>& work);

}  // namespace flow3d
