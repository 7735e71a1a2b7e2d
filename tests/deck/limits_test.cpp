// Decks past a limit, and names that could do harm.

#include "deck/decks.hpp"

namespace flow3d::test {
namespace {

std::string repeated(const std::string& text, int times) {
  std::string all;
  for (int k = 0; k < times; ++k) all += text;
  return all;
}

std::string including(const std::string& file, int times) {
  return "<Problem><Included>" + repeated("<File name=\"" + file + "\"/>", times) +
         "</Included></Problem>";
}

TEST(Limits, DeepNestingIsRefused) {
  const std::string text = repeated("<a>", 100'000) + repeated("</a>", 100'000);
  EXPECT_THAT(error_from([&] { read_text(text); }), HasSubstr("nest more than 64 deep"));
}

TEST(Limits, IncludesCannotChainOrMultiplyWithoutEnd) {
  const Scratch scratch;
  const auto chain = [&](int length, int times, const std::string& last) {
    scratch.write("0", last);
    for (int k = 1; k <= length; ++k)
      scratch.write(std::to_string(k), including(std::to_string(k - 1), times));
    return error_from([&] { read_case({scratch / std::to_string(length)}); });
  };

  EXPECT_THAT(chain(100, 1, "<Problem/>"), HasSubstr("nest more than 64 deep"));
  EXPECT_THAT(chain(9, 10, "<Problem/>"), HasSubstr("more than 1000 files"));
  EXPECT_THAT(chain(1, 9, "<Problem>" + repeated("<a/>", 60'000) + "</Problem>"),
              HasSubstr("300000 tags and attributes"));
}

TEST(Limits, AHugeFileIsNotRead) {
  const Scratch scratch;
  std::filesystem::resize_file(scratch.write("huge", ""), std::uintmax_t{9} << 30U);
  const auto deck = scratch.write("deck.xml", replaced(sample_deck(), "<Outputs>", R"(<Functions>
    <TableFunction name="f" coordinateFiles="{ huge }" voxelFile="huge"/></Functions><Outputs>)"));

  EXPECT_THAT(error_from([&] { read_case({scratch / "huge"}); }), HasSubstr("16777216 bytes"));
  EXPECT_THAT(error_from([&] { read_case({deck}); }), HasSubstr("the limit is 8589934592"));
}

TEST(Limits, CountsAndNumbersDoNotOverflow) {
  expect_faults(sample_deck(), {{R"(nx="{ 10 }")", R"(nx="{ 4294967306 }")", "below 2^31"},
                                {R"(nx="{ 10 }")", R"(nx="{ 2147483647 }")", "at most 2000000"},
                                {"-0.5", "1e999", "'1e999' is not a finite number"},
                                {"-0.5", "nan", "'nan' is not a finite number"},
                                {"-0.5", "-0,5", "'-0,5' is not a finite number"}});
}

TEST(Limits, AnEventLoopThatWouldCrawlIsRefused) {
  expect_faults(sample_deck(),
                {{R"(forceDt="3600")", R"(forceDt="1e-30")", "needs 8.6e+34 cycles"},
                 {R"(forceDt="3600")", R"(maxEventDt="1e-6")", "steps of only 1e-06 s"},
                 {R"(timeFrequency="21600")", R"(timeFrequency="1e-9")", "'plots' allows"}});

  EXPECT_THAT(error_from([] { read_text(replaced(sample_deck(), "86400", "1e300")); }),
              HasSubstr("the limit is 1e+09"));

  const std::string brief = replaced(sample_deck(), "3600", "1e-9");
  EXPECT_NO_THROW(read_text(replaced(brief, "<Events", R"(<Events maxCycle="5")")));
  EXPECT_NO_THROW(read_text(replaced(brief, "forceDt", R"(endTime="1e-6" forceDt)")));
}

TEST(Limits, NoNameOfAnOutputCanHoldAPathOrMarkup) {
  const std::vector<std::pair<std::string, std::string>> names{
      {"wells.xml", R"(name="grid")"},      {"wells.xml", R"(name="I1")"},
      {"wells.xml", R"(name="reservoir")"}, {"wells.xml", R"(<WellElementRegion name="injector")"},
      {"wells.xml", R"(name="wells")"},     {"wells.xml", R"(name="injection")"},
      {"wells.xml", R"(name="pressure")"},  {"wells.xml", R"(Statistics name="statistics")"},
      {"wells.xml", R"(name="water")"},     {"10x10x10.xml", R"(name="injection")"}};
  for (const auto& [deck, place] : names) {
    for (const std::string name : {"..", "../up", "/root", "a,b", "a&quot;&lt;", "=1+1"}) {
      const std::string text =
          replaced(own_deck(deck), place, place.substr(0, place.find('"') + 1) + name + '"');
      EXPECT_THAT(error_from([&] { read_text(text); }), HasSubstr("is not a name")) << place;
    }
  }
}

}  // namespace
}  // namespace flow3d::test
