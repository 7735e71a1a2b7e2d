#pragma once

// The stored restart, format1.root, with another state and checksums that still hold.

#include "core/checksum.hpp"
#include "support/files.hpp"

namespace flow3d::test {

inline std::string stored_restart() {
  return text_of(setting("FLOW3D_TEST_DATA") + "/format1.root");
}

inline std::string stored_state() {
  const std::string file = stored_restart();
  const std::size_t start = file.find(R"({"bookmarks")");
  return file.substr(start, file.rfind("}}") + 2 - start);
}

inline std::string stored_restart_with(const std::string& state) {
  // Six cells of 16 bytes, then their checksum and the empty block.
  static const std::string cells = stored_restart().substr(stored_restart().size() - 96 - 24, 96);
  std::string file = "flow3d restart, format 1\n";
  std::uint64_t sum = 0;
  for (const std::string& block : {state, cells, std::string()}) {
    sum = checksum(block, sum);
    file.append(bytes_of(std::vector<std::uint64_t>{block.size()})).append(block);
    file.append(bytes_of(std::vector{sum}));
  }
  return file;
}

}  // namespace flow3d::test
