#include "case/table.hpp"

#include "deck/numbers.hpp"
#include "support/errors.hpp"
#include "support/files.hpp"

namespace flow3d::test {
namespace {

std::vector<double> sample(Interpolation interpolation) {
  const Table table{{{0, 2, 4}}, {10, 20, 40}, interpolation};
  std::vector<double> values;
  for (const double time : {-1.0, 0.5, 1.0, 2.0, 3.5, 4.0, 9.0})
    values.push_back(value_at(table, time));
  return values;
}

TEST(Table, InterpolatesAndClampsAsGeosDoes) {
  EXPECT_THAT(sample(Interpolation::linear), ElementsAre(10, 12.5, 15, 20, 35, 40, 40));
  EXPECT_THAT(sample(Interpolation::nearest), ElementsAre(10, 10, 10, 20, 40, 40, 40));
  EXPECT_THAT(sample(Interpolation::upper), ElementsAre(10, 20, 20, 20, 40, 40, 40));
  EXPECT_THAT(sample(Interpolation::lower), ElementsAre(10, 10, 10, 10, 20, 40, 40));
}

TEST(Table, ReproducesAMultilinearFunctionWithTheFirstAxisFastest) {
  const auto f = [](double x, double y, double z, double t) {
    return 1 + 2 * x - y * z + x * y * z * t;
  };
  Table table{{{0, 1, 3}, {-1, 1}, {2, 3, 5, 6}, {0, 10}}, {}};
  for (const double t : table.axes[3]) {
    for (const double z : table.axes[2]) {
      for (const double y : table.axes[1]) {
        for (const double x : table.axes[0]) table.values.push_back(f(x, y, z, t));
      }
    }
  }

  EXPECT_NEAR(interpolate(table, std::array{2.5, 0.3, 4.2, 7.0}.data()), f(2.5, 0.3, 4.2, 7),
              1e-12);
}

TEST(Table, ReadsFilesAsPeopleSaveThem) {
  const Scratch scratch;
  const auto path = scratch.write("k.txt",
                                  "\xEF\xBB\xBF"
                                  "1.5,\t2e-3,\r\n\r\n +4  .5,\r\n");
  EXPECT_THAT(read_numbers(path), ElementsAre(1.5, 2e-3, 4, 0.5));
}

TEST(Table, AnAxisWhoseCommasMayBeDecimalMarksIsRefused) {
  const Scratch scratch;
  const auto read = [&](const char* text) {
    return read_coordinates(scratch.write("x.txt", text));
  };

  EXPECT_THAT(error_from([&] { read("0,5\n10,25\n"); }), HasSubstr("'0,5' may be a decimal mark"));
  for (const char* text : {"0,5,10,25\n", "0, 5,\n10, 25", "0.0,5\n10,25"})
    EXPECT_THAT(read(text), ElementsAre(0, 5, 10, 25));
}

TEST(Table, NamesTheLineOfABadNumber) {
  const Scratch scratch;
  EXPECT_THAT(error_from([&] { read_numbers(scratch.write("k.txt", "1\n2\n3;4\n")); }),
              HasSubstr("k.txt:3: '3;4' is not a finite number"));
}

}  // namespace
}  // namespace flow3d::test
