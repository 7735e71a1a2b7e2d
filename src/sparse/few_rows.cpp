#include "sparse/few_rows.hpp"

namespace flow3d {

ElementReader::ElementReader(const Distribution& distribution, const std::vector<GlobalIndex>& rows)
    : comm_(distribution.comm), count_(rows.size()) {
  std::vector<int> own_rows;
  for (std::size_t k = 0; k < rows.size(); ++k) {
    if (!distribution.owns(rows[k])) continue;
    own_.push_back(k);
    own_rows.push_back(static_cast<int>(rows[k] - distribution.first()));
  }
  own_rows_ = to_device("reader::rows", own_rows);
  buffer_ = Vector("reader::buffer", own_rows.size());
}

std::vector<double> ElementReader::read(const Space& space, const ConstVector& x) const {
  gather(space, x, own_rows_, buffer_);
  const std::vector<double> own = to_host(buffer_);
  std::vector<double> values(count_);
  for (std::size_t k = 0; k < own.size(); ++k) values[own_[k]] = own[k];
  MPI_Allreduce(MPI_IN_PLACE, values.data(), static_cast<int>(count_), MPI_DOUBLE, MPI_SUM, comm_);
  return values;
}

int SparseUpdate::slot(int element) {
  const auto [entry, is_new] = slots_.emplace(element, elements_.size());
  if (is_new) {
    elements_.push_back(element);
    sums_.push_back(0);
  }
  return entry->second;
}

void SparseUpdate::apply(const Space& space, const Vector& target, double blank) {
  if (target.size() > 0 && !sums_.empty()) {
    if (buffer_.size() == 0) {
      device_elements_ = to_device("sparse_update::elements", elements_);
      buffer_ = Vector("sparse_update::sums", sums_.size());
    }
    copy_in(sums_, buffer_);
    scatter_add(space, buffer_, device_elements_, blank, target);
  }
  std::fill(sums_.begin(), sums_.end(), 0);
}

int EntryFinder::find(GlobalIndex row, GlobalIndex column) {
  auto& [first, columns] = rows_[row];
  if (columns.empty()) {
    const std::vector<int> ends = to_host(A_.offsets.slice(row - A_.rows.first(), 2));
    first = ends[0];
    columns = to_host(A_.columns.slice(ends[0], ends[1] - ends[0]));
  }
  const auto entry = std::lower_bound(columns.begin(), columns.end(), A_.halo->to_local(column));
  assert(entry != columns.end() && *entry == A_.halo->to_local(column));
  return first + static_cast<int>(entry - columns.begin());
}

}  // namespace flow3d
