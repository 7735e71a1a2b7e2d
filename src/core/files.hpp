#pragma once

#include <cstdint>
#include <filesystem>
#include <fstream>
#include <string>
#include <string_view>

#include "core/error.hpp"

namespace flow3d {

Error cannot_read(const std::filesystem::path& path, const std::string& reason);

/// In bytes. Anything but a regular file is bad input.
std::uintmax_t size_of_file(const std::filesystem::path& path);

/// Whether this process has read that file, or anything in that folder, by the functions here.
bool was_read(const std::filesystem::path& path);

/// For another run in the same process, whose inputs may be other files.
void forget_reads();

/// Whether the file's first 64 KiB hold this text, by which flow3d knows one that it has written.
bool has_signature(const std::filesystem::path& path, std::string_view signature);

/// Whether there is anything to lose at that path: not a file of no bytes, nor a link to none.
bool is_occupied(const std::filesystem::path& path);

/// Throws unless an output may be written there: it was not read, and it is free or flow3d's own.
void check_replaceable(const std::filesystem::path& path, bool is_own);

/// Returns once the file or the folder's list of names is on the disk. A missing one needs nothing.
void sync_to_disk(const std::filesystem::path& path);

/// The bytes of a regular file. One that is missing or longer than the limit is bad input.
std::string read_file(const std::filesystem::path& path, std::uintmax_t max_bytes);

/// The first bytes of a file or a pipe.
std::string read_at_most(const std::filesystem::path& path, std::size_t max_bytes);

/// Creates the folder and its parents, where they are missing.
void make_folder(const std::filesystem::path& path);

/// The error for a write that has just failed, with the system's reason.
Error cannot_write(const std::filesystem::path& path);

/// Puts the text before the ending of a file, in a single write. If that fails, the file is left as
/// it was.
void append_to(const std::filesystem::path& path, const std::string& text,
               const std::string& ending = "");

/// A file that gets its name only when it is whole. Left unfinished, it is removed.
class WholeFile {
 public:
  explicit WholeFile(const std::filesystem::path& path);
  ~WholeFile();
  WholeFile(const WholeFile&) = delete;
  WholeFile& operator=(const WholeFile&) = delete;

  std::ostream& stream() { return stream_; }

  /// A file that is synced survives the loss of the machine too.
  enum class Sync { none, to_disk };
  void finish(Sync sync = Sync::none);

 private:
  std::filesystem::path path_;
  std::string partial_;
  std::ofstream stream_;
};

}  // namespace flow3d
