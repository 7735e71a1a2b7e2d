#include "doctor/elf.hpp"

#include <fcntl.h>
#include <fmt/format.h>
#include <gelf.h>
#include <unistd.h>

#include <cstring>
#include <filesystem>
#include <memory>

#include "core/error.hpp"

namespace flow3d::doctor {
namespace {

using Handle = std::unique_ptr<Elf, decltype(&elf_end)>;

class OpenFile {
 public:
  // BoundaryFace a pipe would otherwise wait for a writer.
  explicit OpenFile(const std::string& path)
      : descriptor_(open(path.c_str(), O_RDONLY | O_CLOEXEC | O_NONBLOCK)) {}
  ~OpenFile() { close(descriptor_); }
  OpenFile(const OpenFile&) = delete;
  OpenFile& operator=(const OpenFile&) = delete;

  bool is_open() const { return descriptor_ >= 0; }

  /// The whole file, or the next member of an archive.
  Handle map(Elf* archive = nullptr) const {
    elf_version(EV_CURRENT);
    return {elf_begin(descriptor_, ELF_C_READ_MMAP, archive), elf_end};
  }

 private:
  int descriptor_;
};

template <class T>
T* checked(T* result) {
  if (result == nullptr) throw bad_input(fmt::format("it is damaged ({})", elf_errmsg(-1)));
  return result;
}

GElf_Ehdr header_of(Elf* elf) {
  GElf_Ehdr header{};
  return *checked(gelf_getehdr(elf, &header));
}

/// The section is read only if the visitor asks for it.
void for_each_section(Elf* elf, const std::function<void(Elf_Scn*, const GElf_Shdr&)>& visit) {
  for (Elf_Scn* section = nullptr; (section = elf_nextscn(elf, section)) != nullptr;) {
    GElf_Shdr header{};
    visit(section, *checked(gelf_getshdr(section, &header)));
  }
}

/// Calls `visit` with each entry of the tables of this type, and the index of their string table.
template <class Entry, class Visit>
void for_each_entry(Elf* elf, unsigned type, Entry* (*get)(Elf_Data*, int, Entry*), Visit visit) {
  for_each_section(elf, [&](Elf_Scn* section, const GElf_Shdr& header) {
    if (header.sh_type != type) return;
    Elf_Data* table = checked(elf_getdata(section, nullptr));
    Entry entry{};
    for (int i = 0; get(table, i, &entry) != nullptr; ++i) visit(entry, header.sh_link);
  });
}

void check_readable(Elf* elf) {
  if (header_of(elf).e_machine == EM_CUDA) {
    throw bad_input("it is a bare cubin; give the object, library or program that embeds it");
  }
  std::size_t sections = 0;
  if (elf_getshdrnum(elf, &sections) != 0 || sections == 0) {
    throw bad_input("it is cut short, or its table of sections was removed");
  }
}

void for_each_member(const OpenFile& file, Elf* archive,
                     const std::function<void(Elf*, const std::string&)>& visit) {
  std::size_t size = 0;
  elf_rawfile(archive, &size);
  std::size_t end = std::strlen("!<arch>\n");
  while (const Handle member = file.map(archive)) {
    const Elf_Arhdr* header = checked(elf_getarhdr(member.get()));
    end = elf_getbase(member.get()) + header->ar_size;
    if (elf_kind(member.get()) == ELF_K_ELF) {
      check_readable(member.get());
      visit(member.get(), header->ar_name);
    } else if (header->ar_name[0] != '/') {  // The archive's own tables have such names.
      visit(nullptr, header->ar_name);
    }
    if (elf_next(member.get()) == ELF_C_NULL) break;
  }
  // libelf ends a damaged archive as it does a whole one. Members are padded to even lengths.
  if (end > size || end + 1 < size) throw bad_input("the archive is damaged or cut short");
}

}  // namespace

void for_each_elf(const std::string& path,
                  const std::function<void(Elf*, const std::string&)>& visit) {
  const OpenFile file(path);
  if (!file.is_open()) throw bad_input(std::strerror(errno));
  const Handle whole =
      std::filesystem::is_regular_file(path) ? file.map() : Handle(nullptr, elf_end);
  switch (elf_kind(whole.get())) {
    case ELF_K_AR: return for_each_member(file, whole.get(), visit);
    case ELF_K_ELF: check_readable(whole.get()); return visit(whole.get(), "");
    default:
      throw bad_input(
          "it is no ELF program, library, archive or object. For a script, give the folder of its "
          "packages, or its process with --pid; for a thin archive, the files that it names");
  }
}

bool is_linked(Elf* elf) { return header_of(elf).e_type != ET_REL; }

int processor_of(const std::string& path) {
  const OpenFile file(path);
  const Handle elf = file.map();
  GElf_Ehdr header{};
  if (gelf_getehdr(elf.get(), &header) == nullptr) return 0;
  return 4 * header.e_machine + gelf_getclass(elf.get());
}

Section find_section(Elf* elf, std::string_view name) {
  std::size_t names = 0;
  elf_getshdrstrndx(elf, &names);
  Section found;
  for_each_section(elf, [&](Elf_Scn* section, const GElf_Shdr& header) {
    if (name != checked(elf_strptr(elf, names, header.sh_name))) return;
    if (header.sh_type == SHT_NOBITS) throw bad_input("it holds only debugging information");
    const Elf_Data* data = checked(elf_rawdata(section, nullptr));
    found = {elf_ndxscn(section), header.sh_addr, {static_cast<char*>(data->d_buf), data->d_size}};
  });
  return found;
}

void for_each_symbol(Elf* elf, Symbols table, const std::function<void(const Symbol&)>& visit) {
  for_each_entry(elf, table == Symbols::all ? SHT_SYMTAB : SHT_DYNSYM, gelf_getsym,
                 [&](const GElf_Sym& symbol, std::size_t names) {
                   visit({checked(elf_strptr(elf, names, symbol.st_name)), symbol.st_value,
                          symbol.st_shndx, GELF_ST_BIND(symbol.st_info) == STB_LOCAL,
                          GELF_ST_TYPE(symbol.st_info) == STT_FILE});
                 });
}

Linkage read_linkage(Elf* elf) {
  Linkage linkage;
  for_each_entry(elf, SHT_DYNAMIC, gelf_getdyn, [&](const GElf_Dyn& entry, std::size_t names) {
    const auto text = [&] { return checked(elf_strptr(elf, names, entry.d_un.d_val)); };
    if (entry.d_tag == DT_SONAME) linkage.soname = text();
    if (entry.d_tag == DT_NEEDED) linkage.needed.emplace_back(text());
    if (entry.d_tag == DT_RPATH) linkage.rpath = text();
    if (entry.d_tag == DT_RUNPATH) linkage.runpath = text();
  });
  return linkage;
}

std::vector<std::uint64_t> relocated_words(Elf* elf, const Section& section) {
  constexpr std::size_t word = sizeof(std::uint64_t);
  std::vector<std::uint64_t> words(section.bytes.size() / word);
  if (words.empty()) return words;
  std::memcpy(words.data(), section.bytes.data(), words.size() * word);
  if (!is_linked(elf)) return words;
  for_each_entry(elf, SHT_RELA, gelf_getrela,
                 [&](const GElf_Rela& change, std::size_t /*symbols*/) {
                   const std::size_t at = (change.r_offset - section.address) / word;
                   if (at < words.size() && GELF_R_SYM(change.r_info) == 0)
                     words[at] = change.r_addend;
                 });
  return words;
}

}  // namespace flow3d::doctor
