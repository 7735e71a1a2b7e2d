#include "sparse/stored_dense.hpp"
#include "support/errors.hpp"
#include "support/files.hpp"

namespace flow3d::test {
namespace {

const std::string general = "%%MatrixMarket matrix coordinate real general\n";

Dense read(const std::string& text) {
  const Scratch folder;
  return StoredDense(folder.write("A.mtx", text)).A;
}

Values read_vector(const std::string& text, int length) {
  const Scratch folder;
  const std::string size = std::to_string(length);
  const auto matrix = folder.write("A.mtx", general + size + " " + size + " 0\n");
  return StoredDense(matrix, folder.write("b.mtx", text)).b;
}

std::string refusal(const std::string& text) {
  return error_from([&] { read(text); });
}

TEST(Market, EachKindGivesItsDenseMatrix) {
  const Dense full{{1, 0, 3}, {4, 5, 0}, {0, 8, 9}};
  const Dense symmetric{{1, 2, 0}, {2, 4, 5}, {0, 5, 6}};
  const Dense skew{{0, -2, -3}, {2, 0, -5}, {3, 5, 0}};
  const std::vector<std::pair<std::string, Dense>> files{
      {"coordinate real general\n3 3 6\n3 3 9\n1 3 3\n2 1 4\n2 2 5\n3 2 8\n1 1 1\n", full},
      {"coordinate integer symmetric\n3 3 5\n1 1 1\n2 1 2\n2 2 4\n3 2 5\n3 3 6\n", symmetric},
      {"coordinate real hermitian\n3 3 5\n1 1 1\n1 2 2\n2 2 4\n3 2 5\n3 3 6\n", symmetric},
      {"coordinate real skew-symmetric\n3 3 3\n2 1 2\n3 1 3\n2 3 -5\n", skew},
      {"coordinate pattern symmetric\n2 2 2\n1 1\n2 1\n", {{1, 1}, {1, 0}}},
      {"coordinate real general\n1 1 3\n1 1 1\n1 1 2\n1 1 4\n", {{7}}},
      {"array real general\n3 3\n1\n4\n0\n0\n5\n8\n3\n0\n9\n", full},
      {"array integer general\n3 3\n1 4 0\n0 5 8\n3 0 9\n", full},
      {"array real symmetric\n3 3\n1\n2\n0\n4\n5\n6\n", symmetric},
      {"array real skew-symmetric\n3 3\n2\n3\n5\n", skew}};

  for (const auto& [text, matrix] : files) {
    EXPECT_EQ(read("%%MatrixMarket matrix " + text), matrix) << text;
  }
}

TEST(Market, AFileAsPeopleSaveItGivesTheCleanMatrix) {
  for (const std::string& text : std::vector<std::string>{
           "%%matrixmarket MATRIX Coordinate REAL General\n2 2 2\n1 1 1500\n2 2 -.25",
           "\xEF\xBB\xBF%MatrixMarket matrix coordinate double general\r\n%\r\n\r\n2 2 2\r\n1 1 "
           "1500\r\n2 2 -0.25\r\n\r\n",
           "%%MatrixMarket matrix coordinate real general\r2 2 2\r1 1 1500\r2 2 -0.25\r",
           general + "\n  2\t2  2 \n\n\t1\t1\t+1500.\n% between\n 2 2 -0.25 % after\n",
           general + "2 2 2\n1 1 1.5D+03\n2 2 -2.5d-1\n",
           general + "2 2 3\n1 1 0.15E 04\n2 2 -0.25+000\n1 2 1e-999\n",
           general + "2 2 2\n1.0000000e+00 1.0000000e+00 1.5e3\n+2 2 -25e-2\n"}) {
    EXPECT_EQ(read(text), (Dense{{1500, 0}, {0, -0.25}})) << text;
  }
}

TEST(Market, AFaultIsRefusedWithItsLine) {
  const std::string symmetric = "%%MatrixMarket matrix coordinate real symmetric\n";
  const std::vector<std::pair<std::string, std::string>> files{
      {"1 1 1\n1 1 2\n", "A.mtx:1: '1 1 1' is no banner"},
      {"%%MatrixMarket matrix coordinate complex general\n", "A.mtx:1: the values are complex"},
      {"%%MatrixMarket matrix array pattern general\n", "A.mtx:1: the banner's field is 'pattern'"},
      {general + "% nothing", "A.mtx:2: the file ends before its line of sizes"},
      {general + "%\n2 3 1\n1 1 1\n", "A.mtx:3: the matrix is 2 x 3"},
      {general + "0 0 0\n", "A.mtx:2: the sizes '0 0 0' must be positive"},
      {general + "2 2 2\n1 1 1\n0 1 1\n", "A.mtx:4: the row 0 is outside 1 to 2; Matrix Market"},
      {general + "2 2 3\n1 1 1\n1 3 1\n1 4 1\n", "A.mtx:4: the column 3 is outside 1 to 2"},
      {general + "2 2 3\n1 1 1\n2 2 1\n", "A.mtx:4: the file ends after 2 of the 3 entries"},
      {general + "2 2 2\n1 1 1\n2 2", "A.mtx:4: the line ends before its value; the file seems"},
      {general + "2 2 2\n1 1 1\n2 2 1e", "A.mtx:4: '1e' is no value"},
      {general + "2 2 1\n1 1 1\n2 2 1\n1 2 1\n", "A.mtx:4: line 2 announces 1 entries, but the"},
      {general + "1 1 1\n1 1 1 0\n", "A.mtx:3: '0' follows the entry"},
      {general + "1 1 1\n1 1 1,5\n", "A.mtx:3: '1,5' is no value; separate numbers by blanks"},
      {general + "1 1 1\n1 1 nan\n", "A.mtx:3: 'nan' is no value"},
      {general + "1 1 1\n1 1 1e999\n", "A.mtx:3: '1e999' is no value"},
      {general + "2 2 1\n1.5 1 1\n", "A.mtx:3: '1.5' is no row"},
      {general + "9 9 30000000000\n1 1 1\n", "A.mtx:2: 30000000000 entries need at least 17 ranks"},
      {general + "1000000000 1000000000 1\n1 1 1\n", "A.mtx:2: 1 entries leave most of the"},
      {symmetric + "2 2 3\n2 1 1\n1 1 1\n1 2 1\n", "A.mtx:5: both (1, 2) and (2, 1) are given"},
      {"%%MatrixMarket matrix coordinate real skew-symmetric\n1 1 1\n1 1 1\n",
       "A.mtx:3: a skew-symmetric matrix has only zeros"}};

  for (const auto& [text, message] : files) EXPECT_THAT(refusal(text), HasSubstr(message));
}

TEST(Market, AVectorIsAColumnOrARowOfTheRightLength) {
  for (const std::string text :
       {"matrix array real general\n3 1\n1\n0\n3\n", "matrix array real general\n1 3\n1 0 3\n",
        "matrix coordinate real general\n3 1 2\n3 1 3\n1 1 1\n",
        "vector coordinate real general\n3 2\n3 3\n1 1\n"}) {
    EXPECT_THAT(read_vector("%%MatrixMarket " + text, 3), ElementsAre(1, 0, 3)) << text;
  }
  EXPECT_THAT(error_from([] { read_vector(general + "2 1 1\n1 1 1\n", 3); }),
              HasSubstr("b.mtx:2: this is 2 x 1, but the matrix needs one column of 3"));
}

TEST(Market, WhatIsWrittenIsReadBackToTheBit) {
  const Dense A = random_sparse(30, 30, 0.2, 1);
  const Values b = random_values(30, 2);
  const Scratch folder;

  matrix_files::write_system(folder / "system", distributed(A), distributed(b));

  const auto from_first_rank = [&](const char* name) {
    const std::string text = rank_of(MPI_COMM_WORLD) == 0 ? text_of(folder / name) : "";
    const std::vector<char> all =
        all_gather(MPI_COMM_WORLD, std::vector(text.begin(), text.end())).items;
    return std::string(all.begin(), all.end());
  };
  EXPECT_EQ(read(from_first_rank("system_A.mtx")), A);
  EXPECT_EQ(read_vector(from_first_rank("system_b.mtx"), 30), b);
}

}  // namespace
}  // namespace flow3d::test
