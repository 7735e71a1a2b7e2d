#pragma once

// Large files in memory: mapped, or unpacked from gzip, xz and tar.

#include <filesystem>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

namespace flow3d {

struct FileBytes {
  std::string name;  ///< For messages.
  std::string_view bytes;
  std::shared_ptr<void> memory;  ///< Keeps the bytes alive.
};

/// An empty file is bad input.
FileBytes map_file(const std::filesystem::path& path);

bool is_compressed(std::string_view bytes);

/// The file itself, unless it is gzip or xz. It may unpack to a quarter of the machine's memory.
FileBytes decompressed(const FileBytes& file);

bool is_tar(std::string_view bytes);

/// The regular files in a tar archive, each named ARCHIVE/PATH.
std::vector<FileBytes> members_of(const FileBytes& archive);

}  // namespace flow3d
