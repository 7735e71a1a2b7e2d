#pragma once

#include <map>
#include <set>
#include <unordered_map>

namespace flow3d {

/// Short lists of nodes, such as polygons, that can be found by their nodes.
class NodeLists {
 public:
  void add(const std::set<int>& nodes) {
    for (const int node : nodes) lists_at_.emplace(node, size_);
    ++size_;
  }

  int size() const { return size_; }

  /// Maps each list that contains any of these nodes to the number of them that it contains.
  template <class Nodes>
  std::map<int, int> overlaps(const Nodes& nodes) const {
    std::map<int, int> counts;
    for (const int node : nodes) {
      for (auto [list, end] = lists_at_.equal_range(node); list != end; ++list)
        ++counts[list->second];
    }
    return counts;
  }

 private:
  std::unordered_multimap<int, int> lists_at_;
  int size_ = 0;
};

}  // namespace flow3d
