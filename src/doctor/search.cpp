#include "doctor/search.hpp"

#include <fmt/format.h>

#include <array>
#include <cerrno>
#include <fstream>
#include <map>
#include <set>

#include "core/files.hpp"
#include "core/text.hpp"

namespace flow3d::doctor {
namespace {

namespace fs = std::filesystem;

/// Most files of an environment have one of these endings, and opening them would take the longest.
constexpr std::array texts{".py",   ".pyc", ".pyi",  ".h",   ".hpp",   ".cuh", ".inl",
                           ".json", ".txt", ".html", ".mod", ".cmake", ".pm"};

/// A program loads these itself, and may keep one for each card.
constexpr std::array loose_kernels{".cubin", ".fatbin", ".ptx"};

/// Whether it begins as an ELF file or an archive does.
bool is_binary(const fs::path& path) {
  std::ifstream file(path, std::ios::binary);
  if (!file) throw cannot_read(path, std::strerror(errno));
  std::array<char, 8> first{};
  file.read(first.data(), first.size());
  const std::string_view magic(first.data(), first.size());
  return starts_with(magic, "\177ELF") || magic == "!<arch>\n";
}

bool is_within(const fs::path& path, const fs::path& folder) {
  return std::mismatch(folder.begin(), folder.end(), path.begin(), path.end()).first ==
         folder.end();
}

struct Listing {
  std::set<fs::path> folders;  ///< Those met so far. They, and the binaries, have their real paths.
  std::vector<fs::path> pending;
  std::set<fs::path> binaries;
  std::vector<std::string> loose_kernels;
};

void note_entry(const fs::directory_entry& entry, const fs::path& top, Listing& listing) {
  std::error_code error;  // A link may lead nowhere.
  const std::string ending = entry.path().extension();
  const auto real = [&] { return entry.is_symlink() ? fs::canonical(entry) : entry.path(); };
  if (entry.is_directory(error)) {
    const fs::path folder = real();
    const bool is_kernels = is_within(folder, "/proc") || is_within(folder, "/sys");
    if (!is_kernels && !is_within(top, folder) && listing.folders.insert(folder).second)
      listing.pending.push_back(folder);
  } else if (error == std::errc::permission_denied) {
    throw cannot_read(entry.path(), error.message());
  } else if (contains(loose_kernels, ending)) {
    listing.loose_kernels.push_back(entry.path());
  } else if (entry.is_regular_file(error) && !contains(texts, ending) && is_binary(entry)) {
    listing.binaries.insert(real());
  }
}

}  // namespace

Program read_folder(const fs::path& folder, const Enough& enough, const Progress& progress) {
  const fs::path top = fs::canonical(folder);
  Listing listing{{}, {top}, {}, {}};
  std::vector<std::string> unread;
  for (std::size_t entries = 0; !listing.pending.empty();) {
    const fs::path next = listing.pending.back();
    listing.pending.pop_back();
    std::error_code error;
    for (fs::directory_iterator entry(next, error), end; entry != end; entry.increment(error)) {
      progress(++entries, 0);
      try {
        note_entry(*entry, top, listing);
      } catch (const std::runtime_error& failure) {
        unread.emplace_back(failure.what());
      }
    }
    if (error && next == top) throw cannot_read(folder, error.message());
    if (error) unread.emplace_back(cannot_read(next, error.message()).what());
  }

  Program all = read_programs({listing.binaries.begin(), listing.binaries.end()}, enough, progress);
  all.unread.insert(all.unread.end(), unread.begin(), unread.end());
  all.loose_kernels = std::move(listing.loose_kernels);
  return all;
}

Program read_process(const fs::path& process, const Enough& enough, const Progress& progress) {
  std::ifstream maps(process / "maps");
  if (!maps) {
    throw bad_input(fmt::format("cannot read process {}: {}", process.filename().string(),
                                errno == ENOENT ? "there is none; pgrep finds its id"
                                                : "it is another user's; run this as that user"));
  }

  // A line has the addresses, the permissions, three more fields, and the file.
  std::map<std::string, fs::path> places;
  for (std::string line; std::getline(maps, line);) {
    const std::vector<std::string> fields = split(line);
    const std::string path = line.substr(std::min(line.find('/'), line.size()));
    if (!contains(fields.at(1), 'x') || path.empty() || starts_with(path, "/memfd:") ||
        starts_with(path, "/dev/zero")) {
      continue;
    }
    // The process may be in a container. A file replaced since it was loaded is not at its path.
    places.emplace(path, fields.back() == "(deleted)" ? process / "map_files" / fields[0]
                                                      : process / "root" / path.substr(1));
  }

  Program program;
  std::size_t done = 0;
  for (const auto& [path, place] : places) {
    progress(++done, places.size());
    try {
      if (is_binary(place)) program.binaries.emplace_back(read_binary(place, enough)).path = path;
    } catch (const Error& error) {
      program.unread.push_back(fmt::format("for {}, {}", path, error.what()));
    }
  }
  return program;
}

}  // namespace flow3d::doctor
