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
  void exchange(const Vector& x) const;

  /// x followed by its ghosts, valid until the next call. Collective.
  ConstVector extend(const ConstVector& x) const;

  /// The owned elements that other ranks read, with repeats.
  const Array<int>& exported() const { return buffers().exported; }

  /// Fills the ghosts, given the values of the exported elements. Collective.
  void trade(const ConstVector& outgoing, const Vector& ghosts) const;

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
  void send_and_receive(const double* outgoing, double* incoming) const;
  void fetch(const ConstVector& owned, const Vector& ghosts) const;

  Distribution distribution_;
  std::vector<GlobalIndex> ghosts_;
  std::vector<Message> sends_, receives_;
  std::vector<int> exported_;  ///< Local indices of what the sends carry.

  mutable std::optional<Buffers> buffers_;
  mutable std::vector<MPI_Request> requests_;
};

}  // namespace flow3d
