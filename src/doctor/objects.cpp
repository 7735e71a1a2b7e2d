#include "doctor/objects.hpp"

#include <cxxabi.h>

#include <algorithm>
#include <cstdlib>
#include <map>
#include <memory>
#include <utility>

#include "core/text.hpp"

namespace flow3d::doctor {
namespace {

using Role = GpuObject::Role;

/// Each object's index, by the address of its container and by that of its wrapper.
using Addresses = std::map<std::uint64_t, std::size_t>;

/// Each object registers its container at start-up through a wrapper of three words: a magic number
/// with a version, the container's address, and more. CUDA's fatbinary_section.h defines it.
constexpr std::size_t wrapper_words = 3;
constexpr std::uint64_t device_linked_wrapper = 0x2'466243b1;

/// nvcc calls the host's part of scan.cu tmpxft_00005c4e_00000000-6_scan.compute_90.cudafe1.cpp.
std::string source_name(std::string_view file) {
  file.remove_prefix(file.rfind('/') + 1);
  if (starts_with(file, "tmpxft_")) file.remove_prefix(file.find('_', file.find('-')) + 1);
  return std::string(file.substr(0, std::min(file.find(".compute_"), file.find(".cudafe1."))));
}

/// nvcc names a kernel's launcher __device_stub_ and the kernel's symbol, with its length in front.
std::string kernel_name(std::string_view symbol) {
  const std::string_view stub = "__device_stub_";
  const std::size_t at = symbol.find(stub);
  if (at == std::string_view::npos || at == 0) return "";
  const std::size_t digits = symbol.find_last_not_of("0123456789", at - 1) + 1;
  const std::size_t length = parse_integer(symbol.substr(digits, at - digits)).value_or(0);
  const std::string mangled(symbol.substr(at, std::max(length, stub.size())).substr(stub.size()));
  const std::unique_ptr<char, decltype(&std::free)> plain(
      abi::__cxa_demangle(mangled.c_str(), nullptr, nullptr, nullptr), std::free);
  if (!plain) return "";
  std::string_view name = plain.get();
  if (starts_with(name, "void ")) name.remove_prefix(5);
  // Every file that includes Thrust or Kokkos has some of these.
  if (starts_with(name, "cub::") || starts_with(name, "Kokkos::Impl::")) return "";
  return std::string(name.substr(0, name.find_first_of("<(", 1)));
}

/// The symbols of one source file, and the objects that they mark.
struct SourceFile {
  std::string_view name;
  std::vector<std::string_view> symbols;
  std::set<GpuObject*> objects;
};

void name_objects(const SourceFile& file) {
  for (GpuObject* object : file.objects) {
    object->source = source_name(file.name);
    if (object->owner == Owner::unknown) object->owner = owner_of_file(object->source);
    for (const std::string_view symbol : file.symbols) {
      if (object->owner == Owner::unknown) object->owner = owner_of_symbol(symbol);
      if (object->kernel.empty()) object->kernel = kernel_name(symbol);
    }
  }
}

/// The local symbols of each source file stand together in the table, after one with its name. In a
/// linked file, one of them marks its container or its wrapper.
void read_names(Elf* elf, const Addresses& addresses, std::vector<GpuObject>& objects) {
  const bool linked = is_linked(elf);
  SourceFile file;
  for_each_symbol(elf, Symbols::all, [&](const Symbol& symbol) {
    if (symbol.source_file) {
      name_objects(std::exchange(file, {symbol.name, {}, {}}));
      if (!linked && objects.size() == 1) file.objects = {objects.data()};
      return;
    }
    if (symbol.section == 0 || symbol.name.empty() || (linked && !symbol.local)) return;
    file.symbols.push_back(symbol.name);
    const auto marked = addresses.find(symbol.address);
    if (!linked || marked == addresses.end()) return;
    GpuObject& object = objects[marked->second];
    if (is_hidden_by_nvidia(symbol.name)) object.owner = Owner::nvidia;
    file.objects.insert(&object);
  });
  name_objects(file);
}

std::vector<GpuObject> list_objects(Elf* elf, const Enough& enough, Addresses& addresses) {
  std::vector<GpuObject> objects;
  for (const auto& [name, role] :
       {std::pair{".nv_fatbin", Role::ordinary}, {"__nv_relfatbin", Role::relocatable}}) {
    const Section section = find_section(elf, name);
    for (const FatBinary& container : read_fat_binaries(section.bytes, enough)) {
      if (container.code.empty()) continue;
      addresses.emplace(section.address + container.offset, objects.size());
      GpuObject& object = objects.emplace_back();
      object.code = container.code;
      object.role = role;
      // Another object's kernel may need this one's functions or variables.
      object.empty = container.empty && role != Role::relocatable;
    }
  }
  return objects;
}

}  // namespace

std::vector<GpuObject> list_gpu_objects(Elf* elf, const Enough& enough) {
  Addresses unused;
  return list_objects(elf, enough, unused);
}

std::vector<GpuObject> read_gpu_objects(Elf* elf) {
  Addresses addresses;
  std::vector<GpuObject> objects = list_objects(elf, {}, addresses);
  if (objects.empty()) return objects;

  const Section wrappers = find_section(elf, ".nvFatBinSegment");
  const std::vector<std::uint64_t> words = relocated_words(elf, wrappers);
  for (std::size_t at = 0; at + wrapper_words <= words.size(); at += wrapper_words) {
    const auto found = addresses.find(words[at + 1]);
    if (found == addresses.end()) continue;
    const std::size_t object = found->second;
    addresses.emplace(wrappers.address + at * sizeof(std::uint64_t), object);
    if (words[at] == device_linked_wrapper) objects[object].role = Role::device_linked;
  }
  read_names(elf, addresses, objects);
  return objects;
}

}  // namespace flow3d::doctor
