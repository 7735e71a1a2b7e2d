#include "core/files.hpp"

#include <fcntl.h>
#include <fmt/format.h>
#include <unistd.h>

#include <array>
#include <cerrno>
#include <cstdio>
#include <cstring>
#include <mutex>
#include <set>

namespace flow3d {
namespace {

/// The files that were read, and the folders above them.
std::set<std::filesystem::path> read_so_far;
std::mutex read_so_far_guard;

void note_read(const std::filesystem::path& path) {
  const std::lock_guard lock(read_so_far_guard);
  std::error_code ignored;
  std::filesystem::path part = std::filesystem::canonical(path, ignored);
  while (!part.empty() && read_so_far.insert(part).second) part = part.parent_path();
}

}  // namespace

Error cannot_read(const std::filesystem::path& path, const std::string& reason) {
  return bad_input(fmt::format("cannot read {}: {}", path.string(), reason));
}

std::uintmax_t size_of_file(const std::filesystem::path& path) {
  std::error_code error;
  if (std::filesystem::is_other(path, error))
    throw cannot_read(path, "it is a pipe or a device; give a file");
  const std::uintmax_t size = std::filesystem::file_size(path, error);
  if (error) throw cannot_read(path, error.message());
  note_read(path);
  return size;
}

bool was_read(const std::filesystem::path& path) {
  const std::lock_guard lock(read_so_far_guard);
  std::error_code ignored;
  return read_so_far.count(std::filesystem::canonical(path, ignored)) > 0;
}

void forget_reads() {
  const std::lock_guard lock(read_so_far_guard);
  read_so_far.clear();
}

bool has_signature(const std::filesystem::path& path, std::string_view signature) {
  std::error_code ignored;
  if (!std::filesystem::is_regular_file(path, ignored)) return false;
  std::string start(1 << 16, '\0');
  std::ifstream(path, std::ios::binary)
      .read(start.data(), static_cast<std::streamsize>(start.size()));
  return start.find(signature) != std::string::npos;
}

bool is_occupied(const std::filesystem::path& path) {
  std::error_code ignored;
  return std::filesystem::exists(path, ignored) && std::filesystem::file_size(path, ignored) != 0;
}

void check_replaceable(const std::filesystem::path& path, bool is_own) {
  std::error_code ignored;
  const char* fault = nullptr;
  if (std::filesystem::is_other(path, ignored)) {
    fault = "is a device or a pipe; give a file's name";
  } else if (std::filesystem::is_directory(path, ignored) && !is_own) {
    fault = "is a folder that an output would replace; move it, or write elsewhere";
  } else if (was_read(path)) {
    fault = "is an input, and an output would replace it; rename it, or write elsewhere";
  } else if (is_occupied(path) && !is_own) {
    fault =
        "was not written by flow3d, and an output would replace it; move it, or write elsewhere";
  }
  if (fault != nullptr) throw bad_input(path.string() + " " + fault);
}

void sync_to_disk(const std::filesystem::path& path) {
  const int file = open(path.c_str(), O_RDONLY | O_CLOEXEC);
  if (file < 0 && errno == ENOENT) return;
  // Some file systems cannot sync a folder, and say so by EINVAL.
  const bool synced = file >= 0 && (fsync(file) == 0 || errno == EINVAL);
  const int reason = errno;
  if (file >= 0) close(file);
  errno = reason;
  if (!synced) throw cannot_write(path);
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

std::string read_at_most(const std::filesystem::path& path, std::size_t max_bytes) {
  std::ifstream file(path, std::ios::binary);
  std::string bytes;
  for (std::array<char, 1 << 16> block{}; file && bytes.size() < max_bytes;) {
    file.read(block.data(), block.size());
    bytes.append(block.data(), file.gcount());
  }
  if (!file && !file.eof()) throw cannot_read(path, std::strerror(errno));
  note_read(path);
  return bytes.substr(0, max_bytes);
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
  if (stream_ && sync == Sync::to_disk) sync_to_disk(partial_);
  if (!stream_ || std::rename(partial_.c_str(), path_.c_str()) != 0) throw cannot_write(path_);
  if (sync == Sync::to_disk) sync_to_disk(std::filesystem::absolute(path_).parent_path());
}

}  // namespace flow3d
