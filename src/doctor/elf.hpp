#pragma once

// The parts of an ELF file that the doctor reads, through libelf. Files are mapped, never loaded.

#include <cstdint>
#include <functional>
#include <string>
#include <string_view>
#include <vector>

struct Elf;

namespace flow3d::doctor {

struct Section {
  std::size_t index = 0;  ///< 0 if the file has no such section.
  std::uint64_t address = 0;
  std::string_view bytes;
};

struct Symbol {
  std::string_view name;
  std::uint64_t address;
  std::size_t section;  ///< 0 if another file must define it.
  bool local;
  bool source_file;  ///< Names the source of the local symbols that follow it.
};

enum class Symbols { all, dynamic };

/// What the file asks of the dynamic loader. The search paths are lists with colons.
struct Linkage {
  std::string soname;
  std::vector<std::string> needed;
  std::string rpath, runpath;
};

/// Calls `visit` for the file or, if it is an archive, for each object in it, with its name; a
/// member that is not ELF comes as null. Any other file is bad input. What the functions below
/// return is valid during the visit.
void for_each_elf(const std::string& path,
                  const std::function<void(Elf*, const std::string& member)>& visit);

/// Whether it is a program or a shared library, so that its sections have addresses.
bool is_linked(Elf* elf);

/// Equal for files that can be loaded together. 0 for a file that is missing or not ELF.
int processor_of(const std::string& path);

Section find_section(Elf* elf, std::string_view name);
void for_each_symbol(Elf* elf, Symbols table, const std::function<void(const Symbol&)>& visit);
Linkage read_linkage(Elf* elf);

/// The section's 64-bit words, as they would be if the file were loaded at address 0.
std::vector<std::uint64_t> relocated_words(Elf* elf, const Section& section);

}  // namespace flow3d::doctor
