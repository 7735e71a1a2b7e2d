#include "output/manifest.hpp"

#include <fcntl.h>
#include <sys/file.h>
#include <unistd.h>

#include <algorithm>
#include <cstring>
#include <iomanip>
#include <sstream>

#include "core/files.hpp"
#include "core/log.hpp"
#include "core/text.hpp"
#include "output/report.hpp"

namespace flow3d {
namespace {

namespace fs = std::filesystem;

constexpr const char* list_name = ".flow3d-files";

bool is_restart(const std::string& name) { return fs::path(name).extension() == ".root"; }

/// A file that a run keeps adding to.
bool is_history(const std::string& name) {
  return contains(split(".csv .pvd .hdf5 .json"), fs::path(name).extension().string());
}

/// A time history has no mark of flow3d's, but it must at least be an HDF5 file.
bool suits_its_name(const fs::path& path) {
  return path.extension() != ".hdf5" || has_signature(path, "\x89HDF\r\n");
}

std::string lines_of(const std::vector<std::string>& names) {
  std::ostringstream text;
  for (const std::string& name : names) text << std::quoted(name) << '\n';
  return text.str();
}

/// A restart ends with the checksum of all that it holds.
std::string ending_of(const fs::path& path) {
  std::string ending(8, '\0');
  std::ifstream(path, std::ios::binary).seekg(-8, std::ios::end).read(ending.data(), 8);
  return ending;
}

void check_done(const std::error_code& error, const char* action, const fs::path& path) {
  if (!error) return;
  throw Error(ExitStatus::machine, fmt::format("cannot {} {}: {}; give another folder with -o",
                                               action, path.string(), error.message()));
}

}  // namespace

Manifest::Manifest(fs::path folder) : folder_(std::move(folder)) {
  make_folder(folder_);
  const fs::path path = folder_ / list_name;
  file_ = open(path.c_str(), O_RDWR | O_CREAT | O_CLOEXEC, 0666);
  if (file_ < 0) throw cannot_write(path);
  if (flock(file_, LOCK_EX | LOCK_NB) != 0) {
    if (errno == EWOULDBLOCK) {
      close(file_);
      throw bad_input(
          fmt::format("another run is using the folder {}; wait for it, or give this "
                      "one its own with -o",
                      folder_.string()));
    }
    warn("cannot lock {}: {}. Start no other run there", folder_.string(), std::strerror(errno));
  }

  std::ifstream list(path);
  for (std::string name; list >> std::quoted(name);) {
    const fs::path within = fs::path(name).lexically_normal();
    if (!within.has_filename() || within.is_absolute() || *within.begin() == ".." || within == ".")
      continue;
    if (!listed_.insert(name).second) names_.erase(std::find(names_.begin(), names_.end(), name));
    names_.push_back(name);
  }
}

Manifest::~Manifest() { close(file_); }

void Manifest::check(const std::vector<Planned>& planned) {
  const bool has_list = has_results();
  const bool trusts_names = lacks_list();
  for (const auto& [name, signature] : planned) {
    const fs::path path = folder_ / name;
    const bool is_listed = listed_.count(name) > 0;
    check_replaceable(path, signature.empty() ? is_listed || (trusts_names && suits_its_name(path))
                                              : has_signature(path, signature));
    if (fs::exists(path.parent_path()) && !fs::is_directory(path.parent_path()))
      check_replaceable(path.parent_path(), false);
    if (is_listed || !is_occupied(path)) continue;
    listed_.insert(name);
    names_.push_back(name);
    if (has_list && is_restart(name)) strays_.insert(name);
  }
}

bool Manifest::lacks_list() const {
  return !has_results() && has_signature(folder_ / report_name, report_signature);
}

bool Manifest::has_results() const {
  return std::any_of(names_.begin(), names_.end(), [&](const std::string& name) {
    return name != report_name && is_occupied(folder_ / name);
  });
}

std::string Manifest::find_restart(const fs::path& restart) const {
  const std::string ending = ending_of(restart);
  const auto found = std::find_if(names_.rbegin(), names_.rend(), [&](const std::string& name) {
    return is_restart(name) && strays_.count(name) == 0 && ending_of(folder_ / name) == ending;
  });
  return found == names_.rend() ? "" : *found;
}

void Manifest::begin_anew(Earlier earlier, const fs::path& restart) {
  std::vector<std::string> kept;
  std::error_code ignored;
  for (const std::string& name : strays_) {
    if (fs::equivalent(folder_ / name, restart, ignored)) kept.push_back(name);
  }
  take_away(kept, earlier, has_results());
}

void Manifest::go_back_to(const std::string& restart, Earlier earlier, bool histories_change) {
  const auto later = std::find(names_.begin(), names_.end(), restart) + 1;
  const bool has_later = std::any_of(
      later, names_.end(), [&](const std::string& name) { return is_occupied(folder_ / name); });
  take_away({names_.begin(), later}, earlier, has_later || histories_change);
}

// The list changes last, so a kill leaves no file behind that the next run does not know.
void Manifest::take_away(const std::vector<std::string>& kept, Earlier earlier, bool needs_record) {
  const std::set<std::string> stays(kept.begin(), kept.end());
  if (needs_record && earlier == Earlier::set_aside) set_aside(stays);
  for (auto name = names_.rbegin(); name != names_.rend(); ++name) {
    const fs::path path = folder_ / *name;
    if (stays.count(*name) > 0 || was_read(path)) continue;
    std::error_code error;
    fs::remove_all(path, error);
    check_done(error, "delete", path);
    if (fs::path(*name).has_parent_path()) rmdir(path.parent_path().c_str());  // If it is empty.
  }
  listed_ = stays;
  for (const std::string& name : kept) note_history(name);
  if (ftruncate(file_, 0) != 0) throw cannot_write(folder_ / list_name);
  append_to(folder_ / list_name, lines_of(kept));
  has_begun_ = true;
}

/// Moves the earlier run's files to a new folder earlier-N. Files that stay in use here are
/// hard-linked there, or copied if they will change.
void Manifest::set_aside(const std::set<std::string>& kept) const {
  int number = 1;
  const auto numbered = [&] { return folder_ / fmt::format("earlier-{}", number); };
  while (fs::exists(fs::symlink_status(numbered()))) ++number;
  const fs::path aside = numbered();
  make_folder(aside);
  std::ofstream(aside / list_name) << lines_of(names_);

  for (auto name = names_.rbegin(); name != names_.rend(); ++name) {
    const fs::path from = folder_ / *name;
    const fs::path to = aside / *name;
    if (!is_occupied(from)) continue;
    make_folder(to.parent_path());
    std::error_code error;
    std::error_code ignored;
    if (kept.count(*name) == 0 && !was_read(from)) {
      fs::rename(from, to, error);
    } else if (is_history(*name)) {
      fs::copy(from, to, error);
    } else {
      fs::copy(from, to, fs::copy_options::recursive | fs::copy_options::create_hard_links,
               ignored);
    }
    check_done(error, "set aside", from);
  }
  log_line("earlier    the files of the earlier run are now in {}", aside.string());
}

void Manifest::add(const std::string& name) {
  const std::lock_guard lock(guard_);
  if (listed_.count(name) > 0 && !is_restart(name)) return;
  if (listed_.count(name) == 0 && name != report_name) check_replaceable(folder_ / name, false);
  append_to(folder_ / list_name, lines_of({name}));
  listed_.insert(name);
  note_history(name);
}

void Manifest::note_history(const std::string& name) {
  if (is_history(name)) histories_.insert({folder_ / name, (folder_ / name).parent_path()});
}

void Manifest::sync_histories() {
  const std::lock_guard lock(guard_);
  sync_to_disk(folder_ / list_name);
  std::for_each(histories_.rbegin(), histories_.rend(), sync_to_disk);
}

}  // namespace flow3d
