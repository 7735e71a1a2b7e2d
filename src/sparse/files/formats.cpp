// Which format a file has.

#include <fmt/format.h>

#include <regex>

#include "core/text.hpp"
#include "sparse/files/readers.hpp"
#include "sparse/files/text.hpp"

namespace flow3d::matrix_files {
namespace {

using namespace std::string_view_literals;

struct Foreign {
  std::string_view mark;
  const char* advice;
};

constexpr const char* in_utf16 = "in UTF-16; save it as ASCII or UTF-8";
constexpr const char* web_page = "a web page; download the matrix itself";
constexpr const char* petsc_text =
    "PETSc's text; write it with a binary viewer, as -ksp_view_mat binary:FILE does";
constexpr const char* hypre_binary =
    "hypre's binary IJ format; write it with HYPRE_IJMatrixPrint or HYPRE_IJVectorPrint";

const std::vector<Foreign> foreign_formats{
    {"BZh", "compressed by bzip2; unpack it with bunzip2"},
    {"\x28\xB5\x2F\xFD", "compressed by zstd; unpack it with unzstd"},
    {"7z\xBC\xAF", "a 7-Zip archive; unpack it"},
    {"PK\3\4", "a zip archive or SciPy's .npz; unzip it, or write it with scipy.io.mmwrite"},
    {"\x93NUMPY", "NumPy's .npy; write it with scipy.io.mmwrite"},
    {"MATLAB ", "MATLAB's .mat; convert it with scipy.io.loadmat and scipy.io.mmwrite"},
    {"# Created by Octave", "Octave's text; write it with mmwrite"},
    {"\x89HDF", "HDF5; write the matrix as Matrix Market"},
    {"%%NVAMGBinary", "AMGX's binary format; write it with matrix_writer=matrixmarket"},
    {"\1\0\0\0\0\0\0\0\4\0"sv, hypre_binary},
    {"\1\0\0\0\0\0\0\0\10\0"sv, hypre_binary},
    {"Mat Object", petsc_text},
    {"Vec Object", petsc_text},
    {"%Mat Object", petsc_text},
    {"%Vec Object", petsc_text},
    {"\xFF\xFE", in_utf16},
    {"\xFE\xFF", in_utf16},
    {"<!", web_page},
    {"<html", web_page},
    {"version https://git-lfs", "a Git LFS pointer; fetch the file with git lfs pull"}};

/// A PETSc file begins with the class id of a matrix or a vector, big-endian in 4 or 8 bytes.
bool is_petsc(std::string_view bytes) {
  if (starts_with(bytes, "\0\0\0\0"sv)) bytes.remove_prefix(4);
  return starts_with(bytes, "\0\x12\x7B\x50"sv) || starts_with(bytes, "\0\x12\x7B\x4E"sv);
}

/// A hypre IJ file begins with the range of its rows, and for a matrix the range of its columns.
bool is_hypre(const Text& text) {
  std::string_view rest = text.all().substr(0, 1000);
  const std::vector<std::string> words = split(text.take_data_line(rest));
  const auto is_integer = [](const std::string& word) {
    return word.find_first_not_of("-0123456789") == std::string::npos;
  };
  return !starts_with(trim(text.all()), "%") && (words.size() == 2 || words.size() == 4) &&
         std::all_of(words.begin(), words.end(), is_integer);
}

/// A Harwell-Boeing file's third line begins with a type, such as RSA: real, symmetric, assembled.
bool is_boeing(std::string_view bytes) {
  const std::vector<std::string> lines = split(bytes.substr(0, 400), "\r\n");
  return lines.size() > 2 &&
         std::regex_search(lines[2], std::regex("^[rcpiq][suhzr][ae] +[0-9]", std::regex::icase));
}

}  // namespace

Format format_of(const FileBytes& file) {
  const auto refuse = [&](const char* advice) {
    return bad_input(fmt::format("{} is {}", file.name, advice));
  };
  if (is_tar(file.bytes)) return Format::tar;
  if (is_petsc(file.bytes)) return Format::petsc;
  if (is_compressed(file.bytes)) throw refuse("compressed twice; unpack it once");
  for (const auto& [mark, advice] : foreign_formats) {
    if (starts_with(file.bytes, mark)) throw refuse(advice);
  }
  if (is_boeing(file.bytes)) {
    throw refuse(
        "in the Harwell-Boeing or Rutherford-Boeing format; collections serve Matrix Market too");
  }
  if (contains(file.bytes.substr(0, 64), '\0'))
    throw refuse("binary, and in no format that flow3d knows; write it as Matrix Market");
  return is_hypre(Text(file)) ? Format::hypre : Format::market;
}

}  // namespace flow3d::matrix_files
