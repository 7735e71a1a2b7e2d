#pragma once

#include <filesystem>
#include <functional>

#include "core/files.hpp"

namespace flow3d {

/// A file that a library changes in place, and would leave broken if it were interrupted. So each
/// change is made to a twin, the two swap names, and the other then catches up.
class TwinFile {
 public:
  explicit TwinFile(std::filesystem::path path);
  ~TwinFile();
  TwinFile(const TwinFile&) = delete;
  TwinFile& operator=(const TwinFile&) = delete;

  /// Calls `apply` on each of the two copies. `apply` must create the file if it is missing.
  void change(const std::function<void(const std::filesystem::path&)>& apply,
              WholeFile::Sync sync) const;

 private:
  void discard_twin() const;

  std::filesystem::path path_, twin_, former_;
};

}  // namespace flow3d
