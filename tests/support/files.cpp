#include "support/files.hpp"

#include <cstdlib>
#include <fstream>
#include <stdexcept>

#include "core/files.hpp"
#include "core/text.hpp"

namespace flow3d::test {

namespace fs = std::filesystem;

Scratch::Scratch() {
  std::string pattern = fs::temp_directory_path() / "flow3d-test-XXXXXX";
  if (mkdtemp(pattern.data()) == nullptr) throw cannot_write(pattern);
  path_ = pattern;
}

Scratch::~Scratch() {
  std::error_code ignored;
  fs::remove_all(path_, ignored);
}

fs::path Scratch::write(const std::string& name, const std::string& text) const {
  make_folder((path_ / name).parent_path());
  std::ofstream(path_ / name, std::ios::binary) << text;
  return path_ / name;
}

std::string text_of(const fs::path& path) { return read_file(path, 1U << 30U); }

namespace {

std::vector<std::vector<std::string>> words_of(const fs::path& path) {
  std::vector<std::vector<std::string>> rows;
  for (const std::string& line : split(text_of(path), "\r\n")) rows.push_back(split(line, ","));
  return rows;
}

}  // namespace

std::vector<std::vector<double>> rows_of(const fs::path& path) {
  const auto lines = words_of(path);
  std::vector<std::vector<double>> rows(lines.size() - 1);
  for (std::size_t i = 0; i < rows.size(); ++i) {
    for (const std::string& word : lines[i + 1]) rows[i].push_back(parse_real(word).value());
  }
  return rows;
}

std::vector<Record> records_of(const fs::path& path) {
  const auto lines = words_of(path);
  std::vector<Record> records(lines.size() - 1);
  for (std::size_t i = 0; i < records.size(); ++i) {
    for (std::size_t k = 0; k < lines[0].size(); ++k)
      records[i].text[lines[0][k]] = lines[i + 1].at(k);
  }
  return records;
}

double Record::operator[](const std::string& column) const {
  return parse_real(text.at(column)).value();
}

std::string replaced(std::string text, const std::string& from, const std::string& to) {
  const std::size_t at = text.find(from);
  if (at == std::string::npos) throw std::logic_error("the text lacks " + from);
  return text.replace(at, from.size(), to);
}

std::string setting(const char* name) {
  const char* value = std::getenv(name);
  if (value == nullptr)
    throw std::logic_error(std::string(name) + " is not set; run this by ctest");
  return value;
}

fs::path own_input(const std::string& name) { return fs::path(setting("FLOW3D_INPUTS")) / name; }

}  // namespace flow3d::test
