#pragma once

#include <cstdint>
#include <filesystem>

#include "output/vtu.hpp"

namespace flow3d {

/// An HDF5 file of datasets that grow by records. It is created if it is missing.
class Hdf5File {
 public:
  explicit Hdf5File(std::filesystem::path path);
  ~Hdf5File();
  Hdf5File(const Hdf5File&) = delete;
  Hdf5File& operator=(const Hdf5File&) = delete;

  /// All values of a dataset; empty if there is no such dataset.
  std::vector<double> read(const std::string& name) const;

  /// Writes the array as this record of the dataset of the same name, and drops any later records.
  void write(const DataArray& array, std::size_t record) const;

  void finish() const;

 private:
  /// Returns what a call to HDF5 returned, unless that failed.
  std::int64_t checked(std::int64_t result) const;

  std::filesystem::path path_;
  std::int64_t file_ = -1;
};

}  // namespace flow3d
