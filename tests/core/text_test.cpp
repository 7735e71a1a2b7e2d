#include "core/text.hpp"

#include "core/files.hpp"
#include "support/errors.hpp"
#include "support/files.hpp"

namespace flow3d::test {
namespace {

TEST(Text, ReadsNumbersAsDecksSpellThem) {
  EXPECT_EQ(parse_real("14."), 14);
  EXPECT_EQ(parse_real(".5"), 0.5);
  EXPECT_EQ(parse_real("10e7"), 1e8);
  EXPECT_EQ(parse_real("+1.5E-3"), 1.5e-3);
  EXPECT_EQ(parse_integer("-12"), -12);
}

TEST(Text, RefusesWhatIsNotAWholeFiniteNumber) {
  for (const char* text : {"", "1..5", "1,5", "5 m", "nan", "inf", "1e999", "+-1", "0x10"}) {
    EXPECT_EQ(parse_real(text), std::nullopt) << text;
  }
  for (const char* text : {"1e3", "2.0", "3000000000"})
    EXPECT_EQ(parse_integer(text), std::nullopt) << text;
}

TEST(Text, SuggestsTheNearestName) {
  EXPECT_THAT(suggest("newtontoll", {"newtonMaxIter", "newtonTol", "normType"}),
              HasSubstr("nearest valid name is 'newtonTol'"));
}

TEST(Text, SuggestsNoNameThatIsFar) {
  EXPECT_EQ(suggest("11", {"all", "12"}), "the valid names are all, 12");
  EXPECT_EQ(suggest("WellManager", split("ElasticSEM a b c d e f g h i j k l")),
            "none of the 13 valid names is near it");
}

TEST(Files, AnUnfinishedFileLeavesTheOldOneAlone) {
  const Scratch scratch;
  const auto path = scratch.write("state.csv", "old");

  WholeFile(path).stream() << "half of the new";

  EXPECT_EQ(text_of(path), "old");
  EXPECT_FALSE(std::filesystem::exists(scratch / "state.csv.partial"));
}

TEST(Files, AFileOverTheLimitIsNotRead) {
  const Scratch scratch;
  EXPECT_THAT(error_from([&] { read_file(scratch.write("long", "12345"), 4); }),
              HasSubstr("the limit is 4"));
}

}  // namespace
}  // namespace flow3d::test
