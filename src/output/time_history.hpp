#pragma once

#include "output/folder.hpp"
#include "output/snapshot.hpp"

namespace flow3d {

/// The records of one <PackCollection>, in GEOS's datasets:
///
///     FIELD SET                   records x objects [x components]
///     FIELD elementCenter SET     records x objects x 3; faceCenter for faces
///     FIELD Time                  records x 1
///
/// Objects are in the order of their cells' ids, on any number of ranks. All is collective.
class TimeHistory {
 public:
  TimeHistory(const Mesh& mesh, const Case& input, Collection collection, EmptySets empty_sets);

  /// Erases the bookmarks of each of its files that has records of other objects, so that the file
  /// begins anew. Returns whether there was one. For rank 0.
  bool forget_other_records(Bookmarks& bookmarks) const;

  void record(Folder& folder, const Snapshot& snapshot, double time);

 private:
  struct Set {
    std::string suffix;
    std::vector<int> members;  ///< This rank's cells or sides.
    std::vector<int> order;    ///< On rank 0, the output order of all ranks' members.
  };

  std::vector<DataArray> gather_fields(const Snapshot& snapshot, const Set& set) const;
  void write(Folder& folder, const std::string& name, const std::vector<DataArray>& arrays,
             double time);

  Collection collection_;
  std::vector<Set> sets_;
  std::uint64_t objects_ = 0;  ///< On rank 0, a checksum of what each record holds.
  std::map<std::string, std::size_t> records_;  ///< The number of records in each file.
};

}  // namespace flow3d
