#pragma once

#include <filesystem>
#include <mutex>
#include <set>
#include <string>
#include <vector>

namespace flow3d {

/// What becomes of an earlier run's files.
enum class Earlier { set_aside, erase };

/// A file that a run may write, or a folder that holds one time of a plot.
struct Planned {
  std::string name;         ///< Within the output folder.
  std::string signature{};  ///< Text that marks the file as flow3d's; may be empty.
};

/// The list of what a run has written to its output folder, in order. It is kept there as a hidden
/// file, which is also the folder's lock. This is for rank 0.
class Manifest {
 public:
  /// Makes the folder, and refuses one that another run is using.
  explicit Manifest(std::filesystem::path folder);
  ~Manifest();
  Manifest(const Manifest&) = delete;
  Manifest& operator=(const Manifest&) = delete;

  /// Throws if one of these would replace an input, or a file that flow3d did not write. Those of
  /// flow3d's that are not listed, as in a copied folder, count as the earlier run's from now on.
  void check(const std::vector<Planned>& planned);

  /// Whether the folder has a report of flow3d's, but no list of that run's files.
  bool lacks_list() const;

  /// Whether there is an earlier run that wrote more than a report.
  bool has_results() const;

  /// The listed file that is that restart, or a copy of it; otherwise empty.
  std::string find_restart(const std::filesystem::path& restart) const;

  /// Empties the folder of the earlier run, but for the restart that this one starts from, if any.
  void begin_anew(Earlier earlier, const std::filesystem::path& restart);

  /// Removes what the earlier run wrote after that restart. `histories_change` says that the
  /// histories will lose records too, so that a copy is worth setting aside.
  void go_back_to(const std::string& restart, Earlier earlier, bool histories_change);

  bool has_begun() const { return has_begun_; }

  /// Lists a file; call it before the file is written. A restart goes to the end of the list each
  /// time. Any thread may call this and sync_histories.
  void add(const std::string& name);

  void sync_histories();

 private:
  void take_away(const std::vector<std::string>& kept, Earlier earlier, bool needs_record);
  void note_history(const std::string& name);
  void set_aside(const std::set<std::string>& kept) const;

  std::filesystem::path folder_;
  int file_ = -1;
  std::vector<std::string> names_;  ///< The earlier run's files, in order.
  /// The history files and their folders, to be synced.
  std::set<std::filesystem::path> histories_;
  std::set<std::string> listed_;
  std::set<std::string> strays_;  ///< Restarts that were brought into another run's folder.
  bool has_begun_ = false;
  std::mutex guard_;
};

}  // namespace flow3d
