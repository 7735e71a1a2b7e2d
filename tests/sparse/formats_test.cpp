// The files of AMGX, hypre and PETSc, and packed ones.

#include <fmt/format.h>
#include <lzma.h>
#include <zlib.h>

#include <cstring>

#include "sparse/stored_dense.hpp"
#include "support/errors.hpp"
#include "support/files.hpp"

namespace flow3d::test {
namespace {

namespace fs = std::filesystem;

const std::string banner = "%%MatrixMarket matrix coordinate real general\n";
const std::string entries = "3 3 5\n1 1 1\n1 3 3\n2 2 5\n3 2 8\n3 3 9\n";
const Dense matrix{{1, 0, 3}, {0, 5, 0}, {0, 8, 9}};

StoredDense read(const std::string& bytes) {
  const Scratch folder;
  return StoredDense(folder.write("A", bytes));
}

std::string refusal(const std::string& bytes) {
  return error_from([&] { read(bytes); });
}

TEST(Formats, AmgxsVectorsFollowTheEntriesWithOrWithoutTheirLengths) {
  const std::string start = banner + "%%nvamg 1 1 RHS solution\n" + entries;
  for (const char* vectors :
       {"3\n4\n0\n7\n0\n-1\n", "3\n3\n4\n0\n3\n7\n0\n-1\n", "3 4 0\r\n7 0 -1"}) {
    const StoredDense system = read(start + vectors);

    EXPECT_EQ(system.A, matrix);
    EXPECT_THAT(system.b, ElementsAre(3, 4, 0));
    EXPECT_THAT(system.guess, ElementsAre(7, 0, -1));
  }
  EXPECT_THAT(read(banner + "% AMGX rhs\n" + entries).b, ElementsAre());
}

TEST(Formats, AmgxsDiagonalBlocksMayStandApartAndItsIndicesBeginAtZero) {
  EXPECT_EQ(read(banner + "%%AMGX base0 diagonal\n3 3 2\n0 2 3\n2 1 8\n1\n5\n9\n").A, matrix);
  EXPECT_EQ(read(banner + "%%AMGX 2 2 diagonal\n4 4 0\n1 2 3 4\n5 6 7 8\n").A,
            (Dense{{1, 2, 0, 0}, {3, 4, 0, 0}, {0, 0, 5, 6}, {0, 0, 7, 8}}));
}

TEST(Formats, AmgxsVectorsMustBeWhole) {
  const std::string start = banner + "%%AMGX rhs\n" + entries;

  EXPECT_THAT(refusal(start + "1\n2\n"), HasSubstr("A:9: 2 numbers follow the entries"));
  EXPECT_THAT(refusal(start + "1\n2\n3\n4\n"), HasSubstr("calls for 3"));
}

class HypreFiles {
 public:
  HypreFiles() {
    folder.write("A.00000", "0 1 0 1\n0 0 1.0e+00\n0 2 3\n1 1 5\n");
    folder.write("A.00001", "2 1 2 1\n");
    folder.write("A.00002", "2 2 2 2\r\n2 2 9\r\n2\t1\t8\r\n");
  }

  std::string refusal() const {
    return error_from([&] { StoredDense(folder / "A.00000"); });
  }

  Scratch folder;
};

TEST(Formats, AnyOfHypresFilesStandsForAllAndEachSetCountsFromItsOwnStart) {
  const HypreFiles files;
  const fs::path b = files.folder.write("b.00000", "1 3\n1 4\n2 0\n3 -2\n");

  for (const char* name : {"A.00000", "A.00002", "A"}) {
    const StoredDense system(files.folder / name, b);
    EXPECT_EQ(system.A, matrix) << name;
    EXPECT_THAT(system.b, ElementsAre(4, 0, -2));
  }
}

TEST(Formats, AMissingStaleOrShortFileOfHypresIsFound) {
  const auto after = [](const std::string& name, const std::string& text) {
    const HypreFiles files;
    fs::remove(files.folder / name);
    if (!text.empty()) files.folder.write(name, text);
    return files.refusal();
  };

  EXPECT_THAT(after("A.00002", ""),
              HasSubstr("A.00000:3: the column 2 is outside 0 to 1; a later"));
  EXPECT_THAT(after("A.00001", ""), HasSubstr("A.00001: No such file"));
  EXPECT_THAT(after("A.00003", "1 1 1 1\n1 1 1\n"), HasSubstr("A.00003:1: it begins at 1"));
  EXPECT_THAT(after("A.00000", "0 1 0 1\n0 0 1\n0 2 3\n"), HasSubstr("seems cut short"));
  EXPECT_THAT(after("A.00002", "2 2 2 2\n2 2 9\n2 2 1\n"), HasSubstr("A.00002:2: this entry is"));
  EXPECT_THAT(after("A.00002", "2 2 2 2\n2 2 9 , 1\n"), HasSubstr("one real value"));
  EXPECT_THAT(refusal("0 0\n0 1\n"), HasSubstr("header of a vector"));
}

/// As PETSc writes them.
template <class Number, class Given>
std::string big_endian(std::initializer_list<Given> numbers) {
  std::string bytes;
  for (const Given given : numbers) {
    const auto number = static_cast<Number>(given);
    std::string own(sizeof(number), '\0');
    std::memcpy(own.data(), &number, sizeof(number));
    bytes.append(own.rbegin(), own.rend());
  }
  return bytes;
}

template <class Index, class Scalar>
std::string petsc_system(int last_column = 2) {
  return big_endian<Index>({1211216, 3, 3, 5, 2, 1, 2, 0, 2, 1, 1, last_column}) +
         big_endian<Scalar>({1, 3, 5, 8, 9}) + big_endian<Index>({1211214, 3}) +
         big_endian<Scalar>({4, 0, -2});
}

TEST(Formats, PetscsFilesAreReadWhateverTheWidthsOfItsNumbers) {
  for (const std::string& bytes : {petsc_system<int, double>(), petsc_system<int, float>(),
                                   petsc_system<std::int64_t, double>()}) {
    EXPECT_EQ(read(bytes).A, matrix);
    EXPECT_THAT(read(bytes).b, ElementsAre(4, 0, -2));
  }
  EXPECT_EQ(read(big_endian<int>({1211216, 2, 2, -1}) + big_endian<double>({1, 2, 3, 4})).A,
            (Dense{{1, 2}, {3, 4}}));
}

TEST(Formats, AFaultInPetscsFileIsNamed) {
  const std::string whole = petsc_system<int, double>();

  EXPECT_THAT(refusal(whole.substr(0, whole.size() - 3)), HasSubstr("seems cut short"));
  EXPECT_THAT(refusal(petsc_system<int, double>(3)),
              HasSubstr("row 2, counted from 0, has the col"));
  EXPECT_THAT(refusal(big_endian<int>({1211216, 1, 1, 1, 1, 0}) + big_endian<double>({1, 2})),
              HasSubstr("complex"));
  EXPECT_THAT(refusal(big_endian<int>({1211214, 0})), HasSubstr("but no matrix"));
}

std::string gzip(const std::string& bytes) {
  const Scratch folder;
  gzFile file = gzopen((folder / "a").c_str(), "wb");
  gzwrite(file, bytes.data(), bytes.size());
  gzclose(file);
  return text_of(folder / "a");
}

std::string xz(const std::string& bytes) {
  std::vector<std::uint8_t> packed(lzma_stream_buffer_bound(bytes.size()));
  std::size_t size = 0;
  EXPECT_EQ(lzma_easy_buffer_encode(1, LZMA_CHECK_CRC64, nullptr,
                                    reinterpret_cast<const std::uint8_t*>(bytes.data()),
                                    bytes.size(), packed.data(), &size, packed.size()),
            LZMA_OK);
  return {packed.data(), packed.data() + size};
}

TEST(Formats, EachMayBeCompressedAndDamageIsFound) {
  for (const auto pack : {gzip, xz}) {
    const std::string packed = pack(banner + entries);
    std::string flipped = packed;
    flipped[flipped.size() - 6] ^= 1;

    EXPECT_EQ(read(packed).A, matrix);
    EXPECT_EQ(read(pack(banner) + pack(entries)).A, matrix);
    EXPECT_THAT(read(pack(petsc_system<int, double>())).b, ElementsAre(4, 0, -2));
    EXPECT_EQ(read(pack("0 0 0 0\n0 0 7\n")).A, Dense{{7}});
    EXPECT_THAT(refusal(packed.substr(0, packed.size() - 9)), HasSubstr("damaged or cut short"));
    EXPECT_THAT(refusal(flipped), HasSubstr("damaged or cut short"));
  }
}

std::string in_tar(const std::string& name, std::string bytes) {
  std::string header(512, '\0');
  header.replace(0, name.size(), name).replace(257, 5, "ustar");
  header.replace(124, 11, fmt::format("{:011o}", bytes.size()));
  bytes.resize((bytes.size() + 511) / 512 * 512);
  return header + bytes;
}

TEST(Formats, ACollectionsArchiveGivesItsMatrixAndItsRightSide) {
  const std::string b = "%%MatrixMarket matrix array real general\n3 1\n4\n0\n-2\n";
  const StoredDense system =
      read(gzip(in_tar("rod/rod_b.mtx", b) + in_tar("rod/rod.mtx", banner + entries)));

  EXPECT_EQ(system.A, matrix);
  EXPECT_THAT(system.b, ElementsAre(4, 0, -2));
  EXPECT_THAT(refusal(in_tar("a.mtx", b) + in_tar("b.mtx", b)), HasSubstr("(a.mtx, b.mtx)"));
}

TEST(Formats, AnyOtherIsNamed) {
  const std::vector<std::pair<std::string, std::string>> files{
      {"BZh91AY", "bzip2"},
      {"PK\3\4", ".npz"},
      {"MATLAB 5.0 MAT-file", "MATLAB"},
      {"\xFF\xFE%", "UTF-16"},
      {"Mat Object: 1 MPI process\n", "binary viewer"},
      {"<!DOCTYPE html>", "a web page"},
      {"A TITLE   KEY\n 5 1 1 3 0\nRSA       3   3   5   0\n", "Harwell-Boeing"}};

  for (const auto& [bytes, name] : files) EXPECT_THAT(refusal(bytes), HasSubstr(name));
}

}  // namespace
}  // namespace flow3d::test
