#include "core/file_bytes.hpp"

#include <fmt/format.h>
#include <lzma.h>
#include <sys/mman.h>
#include <zlib.h>

#include <cerrno>
#include <charconv>
#include <cstring>

#include "core/files.hpp"
#include "core/host_loops.hpp"
#include "core/text.hpp"

namespace flow3d {
namespace {

constexpr std::string_view gzip_mark = "\x1F\x8B";
constexpr std::string_view xz_mark = "\xFD\x37zXZ";
constexpr std::size_t tar_block = 512;

std::shared_ptr<void> owner_of(void* mapping, std::size_t size) {
  return {mapping, [size](void* start) { munmap(start, size); }};
}

/// Each of these two returns the bytes written, or nothing for a damaged file. It stops when the
/// room is full.
std::optional<std::size_t> gunzip(const std::string& path, char* to, std::size_t room) {
  const std::unique_ptr<gzFile_s, int (*)(gzFile)> file(gzopen(path.c_str(), "rb"), gzclose);
  if (!file) return std::nullopt;
  const std::size_t size = gzfread(to, 1, room, file.get());
  int status = Z_OK;
  gzerror(file.get(), &status);
  return status == Z_OK ? std::optional(size) : std::nullopt;
}

std::optional<std::size_t> unxz(std::string_view packed, char* to, std::size_t room) {
  constexpr std::uint64_t largest_dictionary = 1U << 30U;
  lzma_stream stream{};
  if (lzma_stream_decoder(&stream, largest_dictionary, LZMA_CONCATENATED) != LZMA_OK)
    throw std::bad_alloc();
  stream.next_in = reinterpret_cast<const std::uint8_t*>(packed.data());
  stream.avail_in = packed.size();
  stream.next_out = reinterpret_cast<std::uint8_t*>(to);
  stream.avail_out = room;
  const bool sound = lzma_code(&stream, LZMA_FINISH) == LZMA_STREAM_END || stream.avail_out == 0;
  const std::size_t size = room - stream.avail_out;
  lzma_end(&stream);
  return sound ? std::optional(size) : std::nullopt;
}

}  // namespace

FileBytes map_file(const std::filesystem::path& path) {
  const std::size_t size = size_of_file(path);
  if (size == 0) throw cannot_read(path, "it is empty");
  const std::unique_ptr<std::FILE, int (*)(std::FILE*)> file(std::fopen(path.c_str(), "r"),
                                                             std::fclose);
  void* start =
      file ? mmap(nullptr, size, PROT_READ, MAP_PRIVATE, fileno(file.get()), 0) : MAP_FAILED;
  if (start == MAP_FAILED) throw cannot_read(path, std::strerror(errno));
  return {path, {static_cast<const char*>(start), size}, owner_of(start, size)};
}

bool is_compressed(std::string_view bytes) {
  return starts_with(bytes, gzip_mark) || starts_with(bytes, xz_mark);
}

FileBytes decompressed(const FileBytes& file) {
  if (!is_compressed(file.bytes)) return file;

  // Neither format packs by more than 7,000 to 1. Only the pages that are written take memory.
  const std::size_t room =
      std::min(10'000 * file.bytes.size(), static_cast<std::size_t>(installed_memory() / 4));
  void* start = mmap(nullptr, room, PROT_READ | PROT_WRITE,
                     MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
  if (start == MAP_FAILED) throw std::bad_alloc();
  const std::shared_ptr<void> memory = owner_of(start, room);
  char* to = static_cast<char*>(start);

  const std::optional<std::size_t> size =
      starts_with(file.bytes, xz_mark) ? unxz(file.bytes, to, room) : gunzip(file.name, to, room);
  if (!size) throw cannot_read(file.name, "it is damaged or cut short; fetch or pack it again");
  if (*size == 0) throw cannot_read(file.name, "it unpacks to nothing");
  if (*size < room) return {file.name, {to, *size}, memory};
  throw cannot_read(file.name, fmt::format("it unpacks to over {} bytes, a quarter of the memory; "
                                           "unpack it to the disk first",
                                           room));
}

bool is_tar(std::string_view bytes) {
  return bytes.size() >= tar_block && bytes.substr(257, 5) == "ustar" &&
         contains(bytes.substr(0, tar_block), '\0');
}

// POSIX's ustar: each member is a block with its name, its size in octal and its type, and then its
// bytes in whole blocks.
std::vector<FileBytes> members_of(const FileBytes& archive) {
  std::vector<FileBytes> members;
  for (std::string_view rest = archive.bytes; is_tar(rest);) {
    const std::string_view header = rest.substr(0, tar_block);
    rest.remove_prefix(tar_block);
    const std::string_view octal = trim(header.substr(124, 12));
    std::size_t size = rest.size() + 1;
    std::from_chars(octal.data(), octal.data() + octal.size(), size, 8);
    if (size > rest.size()) {
      throw cannot_read(archive.name,
                        "it is cut short, or holds a file of over 8 GB; unpack it with tar");
    }
    const std::string_view name = header.substr(0, std::min<std::size_t>(header.find('\0'), 100));
    if (header[156] == '0' || header[156] == '\0') {
      members.push_back(
          {fmt::format("{}/{}", archive.name, name), rest.substr(0, size), archive.memory});
    }
    rest.remove_prefix(std::min((size + tar_block - 1) / tar_block * tar_block, rest.size()));
  }
  return members;
}

}  // namespace flow3d
