#pragma once

#include <filesystem>
#include <map>
#include <string>
#include <utility>
#include <vector>

namespace flow3d::test {

/// A new folder, removed with all in it when the test ends.
class Scratch {
 public:
  Scratch();
  ~Scratch();
  Scratch(Scratch&& other) noexcept : path_(std::exchange(other.path_, {})) {}
  Scratch(const Scratch&) = delete;
  Scratch& operator=(const Scratch&) = delete;

  const std::filesystem::path& path() const { return path_; }
  std::filesystem::path operator/(const std::string& name) const { return path_ / name; }

  /// Returns the file's path.
  std::filesystem::path write(const std::string& name, const std::string& text) const;

 private:
  std::filesystem::path path_;
};

std::string text_of(const std::filesystem::path& path);

/// The rows of a CSV file of numbers, without its header.
std::vector<std::vector<double>> rows_of(const std::filesystem::path& path);

/// A row of a CSV file, by the names in its header.
struct Record {
  std::map<std::string, std::string> text;

  double operator[](const std::string& column) const;
};
std::vector<Record> records_of(const std::filesystem::path& path);

/// Replaces the first `from`, which must be there.
std::string replaced(std::string text, const std::string& from, const std::string& to);

/// A variable that ctest sets.
std::string setting(const char* name);

/// A file in inputs/.
std::filesystem::path own_input(const std::string& name);

inline std::string own_deck(const std::string& name) { return text_of(own_input(name)); }
inline std::string sample_deck() { return own_deck("10x10x10.xml"); }

}  // namespace flow3d::test
