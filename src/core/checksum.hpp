#pragma once

#include <lzma.h>

#include <cstdint>
#include <string_view>
#include <vector>

namespace flow3d {

/// CRC-64 as in xz, carried on from that of the bytes before.
inline std::uint64_t checksum(std::string_view bytes, std::uint64_t before = 0) {
  return lzma_crc64(reinterpret_cast<const std::uint8_t*>(bytes.data()), bytes.size(), before);
}

template <class T>
std::string_view bytes_of(const std::vector<T>& items) {
  return {reinterpret_cast<const char*>(items.data()), items.size() * sizeof(T)};
}

}  // namespace flow3d
