#pragma once

#include <optional>
#include <vector>

#include "sparse/distribution.hpp"
#include "sparse/vector.hpp"

namespace flow3d {

/// The ghosts of a rank: elements that it reads but other ranks own, and the plan to fetch them.
/// Local indices number the owned elements first, then the ghosts in ascending global order.
class Halo {
 public:
  /// Takes the ghosts' global indices in any order, repeats allowed. Collective.
  Halo(Distribution distribution, std::vector<GlobalIndex> ghosts);

  const Distribution& distribution() const { return distribution_; }
  const std::vector<GlobalIndex>& ghosts() const { return ghosts_; }
  int messages() const { return static_cast<int>(sends_.size()); }
  int owned() const { return distribution_.owned(); }
  int owned_and_ghosts() const { return owned() + static_cast<int>(ghosts_.size()); }

  int to_local(GlobalIndex index) const;
  GlobalIndex to_global(int index) const;

  /// Fills the ghosts at the end of x from their owners. Collective.
  void exchange(const Space& space, const Vector& x) const;

  /// x followed by its ghosts, valid until the next call. Collective.
  ConstVector extend(const Space& space, const ConstVector& x) const;

  /// The owned elements that other ranks read, with repeats.
  const Array<int>& exported() const { return buffers().exported; }

  /// Starts an exchange, given the values of the exported elements. Work that needs neither vector
  /// may run until `end`, after which the ghosts are filled. Both are collective.
  template <class T>
  void begin(const Space& space, const Array<T>& outgoing, const Array<T>& ghosts) const {
    static_assert(sizeof(T) <= sizeof(double));
    assert(outgoing.size() == exported_.size() && ghosts.size() == ghosts_.size());
    begin_bytes(space, outgoing.data(), ghosts.data(), sizeof(T));
  }
  void end() const;

  /// On the host: the items of the owned elements, `width` for each, followed by those of the
  /// ghosts. Collective.
  template <class T>
  std::vector<T> with_ghosts(std::vector<T> items, std::size_t width = 1) const {
    static_assert(std::is_trivially_copyable_v<T>);
    std::vector<T> outgoing;
    for (const int i : exported_)
      outgoing.insert(outgoing.end(), &items[i * width], &items[i * width] + width);
    items.resize(owned_and_ghosts() * width);
    post(outgoing.data(), items.data() + owned() * width, static_cast<int>(width * sizeof(T)));
    wait();
    return items;
  }

 private:
  /// A stretch of a buffer that goes to, or comes from, one rank.
  struct Message {
    int rank;
    int first;
    int count;
  };

  struct Buffers {
    Array<int> exported;
    Vector outgoing, extended;
    std::vector<double> host_outgoing, host_incoming;
  };

  /// Made at first use, so that a mesh can be built and checked without a device.
  Buffers& buffers() const;
  void pack_and_begin(const Space& space, const ConstVector& owned, const Vector& ghosts) const;
  void begin_bytes(const Space& space, const void* outgoing, void* ghosts, int item_bytes) const;
  void post(const void* outgoing, void* ghosts, int item_bytes) const;
  void wait() const;

  Distribution distribution_;
  std::vector<GlobalIndex> ghosts_;
  std::vector<Message> sends_, receives_;
  std::vector<int> exported_;  ///< Local indices of what the sends carry.

  mutable std::optional<Buffers> buffers_;
  mutable std::vector<MPI_Request> requests_;

  /// The ghosts of the exchange that is under way, and their bytes.
  mutable std::optional<std::pair<void*, std::size_t>> arriving_;
};

}  // namespace flow3d
