#include "core/files.hpp"

#include <fmt/format.h>
#include <unistd.h>

#include <cerrno>
#include <cstdio>
#include <cstring>
#include <memory>

namespace flow3d {

Error cannot_read(const std::filesystem::path& path, const std::string& reason) {
  return bad_input(fmt::format("cannot read {}: {}", path.string(), reason));
}

std::uintmax_t size_of_file(const std::filesystem::path& path) {
  std::error_code error;
  if (std::filesystem::is_other(path, error))
    throw cannot_read(path, "it is a pipe or a device; give a file");
  const std::uintmax_t size = std::filesystem::file_size(path, error);
  if (error) throw cannot_read(path, error.message());
  return size;
}

std::string read_file(const std::filesystem::path& path, std::uintmax_t max_bytes) {
  const std::uintmax_t size = size_of_file(path);
  if (size > max_bytes) {
    throw cannot_read(path, fmt::format("it has {} bytes, and the limit is {}", size, max_bytes));
  }

  std::string bytes(size, '\0');
  std::ifstream file(path, std::ios::binary);
  if (!file.read(bytes.data(), static_cast<std::streamsize>(size))) {
    throw cannot_read(path, std::strerror(errno));
  }
  return bytes;
}

void make_folder(const std::filesystem::path& path) {
  std::error_code error;
  std::filesystem::create_directories(path, error);
  if (error) {
    throw Error(ExitStatus::machine,
                fmt::format("cannot create the folder {}: {}", path.string(), error.message()));
  }
}

Error cannot_write(const std::filesystem::path& path) {
  return {ExitStatus::machine,
          fmt::format("cannot write {}: {}", path.string(), std::strerror(errno))};
}

void append_to(const std::filesystem::path& path, const std::string& text,
               const std::string& ending) {
  const auto write_ending = [&](const std::string& bytes) {
    std::fstream file(path, std::ios::in | std::ios::out | std::ios::binary);
    file.seekp(-static_cast<std::streamoff>(ending.size()), std::ios::end);
    return static_cast<bool>(file << bytes << std::flush);
  };
  std::error_code ignored;
  const std::uintmax_t size = std::filesystem::file_size(path, ignored);
  if (write_ending(text + ending)) return;

  const int reason = errno;
  std::filesystem::resize_file(path, size, ignored);
  write_ending(ending);
  errno = reason;
  throw cannot_write(path);
}

namespace {

/// Renaming would replace a link, or a device such as /dev/null, and not write to it.
std::filesystem::path file_behind(const std::filesystem::path& path) {
  std::error_code error;
  if (std::filesystem::is_other(path, error)) {
    throw bad_input(path.string() + " is a device or a pipe; give a file's name");
  }
  if (!std::filesystem::is_symlink(path, error)) return path;
  const std::filesystem::path target = path.parent_path() / std::filesystem::read_symlink(path);
  std::filesystem::path resolved = std::filesystem::weakly_canonical(target, error);
  if (!error) return resolved;
  throw bad_input(fmt::format("cannot follow the link {}: {}", path.string(), error.message()));
}

}  // namespace

WholeFile::WholeFile(const std::filesystem::path& path)
    : path_(file_behind(path)),
      partial_(path_.string() + ".partial"),
      stream_(partial_, std::ios::binary) {
  if (!stream_) throw cannot_write(path_);
}

WholeFile::~WholeFile() { std::remove(partial_.c_str()); }

void WholeFile::finish(Sync sync) {
  stream_.close();
  if (stream_ && sync == Sync::to_disk) {
    const std::unique_ptr<std::FILE, int (*)(std::FILE*)> file(std::fopen(partial_.c_str(), "r+"),
                                                               std::fclose);
    if (!file || fsync(fileno(file.get())) != 0) throw cannot_write(path_);
  }
  if (!stream_ || std::rename(partial_.c_str(), path_.c_str()) != 0) throw cannot_write(path_);
}

}  // namespace flow3d
