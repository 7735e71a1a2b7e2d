#pragma once

// NVIDIA's container for the images of one source file.

#include <cstring>
#include <functional>
#include <string_view>
#include <vector>

#include "core/error.hpp"
#include "doctor/code.hpp"

namespace flow3d::doctor {

struct FatBinary {
  std::size_t offset = 0;  ///< In its section.
  Code code;
  bool empty = false;  ///< Its machine code is too small to hold a kernel.
};

/// Says, of the code of a container, that those after it need not be read.
using Enough = std::function<bool(const Code&)>;

/// The containers that the linker has put end to end in a section. Damage is bad input.
std::vector<FatBinary> read_fat_binaries(std::string_view section, const Enough& enough = {});

/// A record of a file, which need not be aligned.
template <class Record>
Record record_at(std::string_view bytes, std::size_t offset) {
  if (offset > bytes.size() || bytes.size() - offset < sizeof(Record)) {
    throw bad_input("a record is cut short");
  }
  Record record;
  std::memcpy(&record, bytes.data() + offset, sizeof(Record));
  return record;
}

}  // namespace flow3d::doctor
