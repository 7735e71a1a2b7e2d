#include "output/twin_file.hpp"

#include <cstdio>

namespace flow3d {

namespace fs = std::filesystem;

TwinFile::TwinFile(fs::path path)
    : path_(std::move(path)),
      twin_(path_.string() + ".partial"),
      former_(path_.string() + ".former.partial") {
  discard_twin();
}

TwinFile::~TwinFile() { discard_twin(); }

void TwinFile::discard_twin() const {
  std::remove(twin_.c_str());
  std::remove(former_.c_str());
}

void TwinFile::change(const std::function<void(const fs::path&)>& apply,
                      WholeFile::Sync sync) const {
  std::error_code error;
  if (fs::exists(path_) && !fs::exists(twin_) && !fs::copy_file(path_, twin_, error))
    throw cannot_write(path_);
  apply(twin_);
  if (sync == WholeFile::Sync::to_disk) sync_to_disk(twin_);

  // Without a second link, the next change starts from a copy.
  fs::create_hard_link(path_, former_, error);
  if (std::rename(twin_.c_str(), path_.c_str()) != 0) throw cannot_write(path_);
  if (std::rename(former_.c_str(), twin_.c_str()) == 0) apply(twin_);
}

}  // namespace flow3d
