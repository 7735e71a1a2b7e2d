// NVIDIA does not publish this layout. It is as nvcc 12 and 13 write it, and is tested against nvcc
// and cuobjdump. Only an image's contents are ever compressed; its header says all that we need.

#include "doctor/fatbin.hpp"

#include <algorithm>
#include <cstdint>

namespace flow3d::doctor {
namespace {

constexpr std::uint32_t container_magic = 0xba55ed50;

struct ContainerHeader {
  std::uint32_t magic;
  std::uint16_t version;
  std::uint16_t header_bytes;
  std::uint64_t content_bytes;
};

struct ImageHeader {
  std::uint16_t kind;
  std::uint16_t version;
  std::uint32_t header_bytes;
  std::uint64_t content_bytes;
  std::uint32_t compressed_bytes;
  std::uint32_t options_offset;
  std::uint16_t minor, major;  ///< Of the PTX language, or of the machine code's file format.
  std::uint32_t capability;
  std::uint32_t name_offset, name_bytes;
  std::uint64_t flags;
  std::uint64_t obfuscation_key;
  std::uint64_t uncompressed_bytes;  ///< 0 if it is not compressed.
};

enum Kind { ptx_kind = 1, elf_kind = 2, link_time_kind = 8 };
constexpr std::uint64_t exact_flag = 0x100000;
constexpr std::uint64_t family_flag = 0x200000;

/// PTX x.y came with CUDA (x + 4).y, except that CUDA 12.6 brought none, so 8.6 came with 12.7.
CudaVersion release_of_ptx(int major, int minor) {
  return 1000 * (major + 4) + 10 * (major == 8 && minor >= 6 ? minor + 1 : minor);
}

/// Format 1.8 came with Blackwell in CUDA 12.8, and CUDA 13 took it up for the older cards.
bool has_old_format(const ImageHeader& header) { return header.major == 1 && header.minor < 8; }

CudaVersion release_of_machine_code(const ImageHeader& header) {
  if (has_old_format(header)) return 0;
  return header.capability >= 100 ? 12080 : 13000;
}

/// Measured from sm_52 to sm_120. In the old format, machine code without a kernel takes up to 700
/// bytes, and with one that does nothing from 1500. In the new, up to 2250 and from 2850.
bool can_hold_a_kernel(const ImageHeader& header) {
  return std::max(header.content_bytes, header.uncompressed_bytes) >
         (has_old_format(header) ? 1200 : 2500);
}

std::optional<Image> image_of(const ImageHeader& header) {
  const auto capability = static_cast<int>(header.capability);
  const Reach reach = (header.flags & exact_flag) != 0    ? Reach::exact
                      : (header.flags & family_flag) != 0 ? Reach::family
                                                          : Reach::usual;
  switch (header.kind) {
    case ptx_kind:
      return Image{Form::ptx, capability, reach, release_of_ptx(header.major, header.minor)};
    case elf_kind:
      return Image{Form::machine_code, capability, reach, release_of_machine_code(header)};
    case link_time_kind: return Image{Form::link_time_code, capability, reach};
    default: return std::nullopt;
  }
}

/// Takes a header and what it announces off the front of the bytes, and returns the latter.
template <class Header>
std::string_view take_contents(const Header& header, std::string_view& bytes) {
  if (header.header_bytes < sizeof(Header) || header.header_bytes > bytes.size() ||
      header.content_bytes > bytes.size() - header.header_bytes) {
    throw bad_input("its GPU code is damaged or cut short");
  }
  const std::string_view contents = bytes.substr(header.header_bytes, header.content_bytes);
  bytes.remove_prefix(header.header_bytes + header.content_bytes);
  return contents;
}

FatBinary read_images(std::string_view images) {
  FatBinary container;
  std::optional<bool> has_kernel;
  while (!images.empty()) {
    const auto header = record_at<ImageHeader>(images, 0);
    take_contents(header, images);
    if (const std::optional<Image> image = image_of(header)) container.code.insert(*image);
    if (header.kind == elf_kind)
      has_kernel = has_kernel.value_or(false) || can_hold_a_kernel(header);
  }
  container.empty = !has_kernel.value_or(true);
  return container;
}

}  // namespace

std::vector<FatBinary> read_fat_binaries(std::string_view section, const Enough& enough) {
  std::vector<FatBinary> containers;
  std::string_view rest = section;
  while (containers.empty() || containers.back().empty || !enough ||
         !enough(containers.back().code)) {
    rest.remove_prefix(std::min(rest.find_first_not_of('\0'), rest.size()));
    if (rest.empty()) break;
    const std::size_t offset = section.size() - rest.size();
    const auto header = record_at<ContainerHeader>(rest, 0);
    if (header.magic != container_magic || header.version != 1) {
      throw bad_input("its GPU code is damaged, or in a format that this flow3d does not know");
    }
    containers.emplace_back(read_images(take_contents(header, rest))).offset = offset;
  }
  return containers;
}

}  // namespace flow3d::doctor
