// No run loses a file, and no folder mixes two runs.

#include <fcntl.h>
#include <sys/file.h>
#include <unistd.h>

#include "core/config.hpp"
#include "runs/campaign.hpp"
#include "support/errors.hpp"
#include "support/small_deck.hpp"

namespace flow3d::test {
namespace {

namespace fs = std::filesystem;
using Contents = std::map<std::string, std::string>;

/// Without hidden files, and without the folders of earlier runs.
Contents contents_of(const fs::path& folder) {
  Contents contents;
  for (const fs::path& path : fs::recursive_directory_iterator(folder)) {
    const std::string name = path.lexically_relative(folder);
    if (fs::is_regular_file(path) && name[0] != '.' && name.rfind("earlier-", 0) != 0)
      contents[name] = text_of(path);
  }
  return contents;
}

class Folder : public testing::Test {
 protected:
  Job run(const std::string& arguments = "", int ranks = 1) const {
    return {ranks, campaign_.command("-p step 10 " + arguments)};
  }

  void edit(const std::string& from, const std::string& to) const {
    campaign_.scratch.write("field.xml",
                            replaced(text_of(campaign_.scratch / "field.xml"), from, to));
  }

  Campaign campaign_{{1, 2, 1}};
  fs::path output_ = campaign_.output;
};

TEST_F(Folder, ANewRunMovesTheEarlierOneAsideWhole) {
  ASSERT_EQ(run().status, 0);
  const Contents first = contents_of(output_);
  campaign_.scratch.write("output/pressure/notes.txt", "mine");
  edit("60 [day]", "10 [day]");

  const Job second = run("", 2);

  EXPECT_THAT(second.log, HasSubstr((output_ / "earlier-1").string()));
  EXPECT_EQ(contents_of(output_ / "earlier-1"), first);
  EXPECT_EQ(text_of(output_ / "pressure/notes.txt"), "mine");
  EXPECT_FALSE(fs::exists(output_ / "pressure/000002.vtm"));
  EXPECT_THAT(run(R"(-r "$HERE/output/field_restart_.*")").log,
              HasSubstr("864000 s, after 1 steps"));
}

TEST_F(Folder, WithoutItsListAndForAnotherDeckToo) {
  ASSERT_EQ(run().status, 0);
  Contents first = contents_of(output_);
  first.erase("TimeHistory.hdf5");
  fs::remove(output_ / ".flow3d-files");
  campaign_.scratch.write("other.xml", SmallDeck().text());

  ASSERT_EQ(Job(1, R"("$FLOW3D_PROGRAM" -i "$HERE/other.xml" -o "$HERE/output")").status, 0);

  EXPECT_EQ(contents_of(output_ / "earlier-1"), first);
}

TEST_F(Folder, OrDeletesItOnRequest) {
  ASSERT_EQ(run().status, 0);
  campaign_.scratch.write("output/pressure/notes.txt", "mine");
  edit("60 [day]", "10 [day]");

  ASSERT_EQ(run("--overwrite").status, 0);

  EXPECT_FALSE(fs::exists(output_ / "earlier-1") ||
               fs::exists(output_ / "field_restart_000000004.root"));
  EXPECT_EQ(text_of(output_ / "pressure/notes.txt"), "mine");
}

TEST_F(Folder, AStartThatFailsChangesNothing) {
  ASSERT_EQ(run().status, 0);
  const Contents first = contents_of(output_);

  for (const char* fault : {"-p cells many", "--overwrite -x 7", "--overwrite -r absent"}) {
    EXPECT_EQ(run(fault).status, 2);
    EXPECT_EQ(contents_of(output_), first) << fault;
  }
  fs::remove(output_ / ".flow3d-files");
  EXPECT_EQ(run("-p cells many").status, 2);
  EXPECT_EQ(contents_of(output_), first);
}

TEST_F(Folder, NoOutputReplacesAnothersFile) {
  for (const std::string name : {"wells.csv", "report.json", "pressure.pvd", "pressure/000003.vtm",
                                 "statistics", "field_restart_000000002.root", "../state.csv"}) {
    fs::remove_all(output_);
    const fs::path path = campaign_.scratch.write("output/" + name, "mine");

    expect_one_error(run("--overwrite"), 2, "was not written by flow3d");
    EXPECT_EQ(text_of(path), "mine");
  }
}

TEST_F(Folder, NorWithoutItsListOneThatOnlyHasAHistorysName) {
  if constexpr (!config::has_hdf5) GTEST_SKIP() << "this build writes no time history";
  ASSERT_EQ(run().status, 0);
  fs::remove(output_ / ".flow3d-files");
  const fs::path path = campaign_.scratch.write("output/TimeHistory.hdf5", "mine");

  expect_one_error(run("--overwrite"), 2, "was not written by flow3d");
  EXPECT_EQ(text_of(path), "mine");
}

TEST_F(Folder, NorAnInputThoughAnEarlierRunHadThatName) {
  ASSERT_EQ(run().status, 0);
  const std::string deck = text_of(campaign_.scratch / "field.xml");
  campaign_.scratch.write("output/pressure.pvd", deck);

  expect_one_error(Job(1, R"("$FLOW3D_PROGRAM" -i "$HERE/output/pressure.pvd" -o "$HERE/output")"),
                   2, "is an input");
  expect_one_error(
      Job(1,
          R"("$FLOW3D_PROGRAM" -i "$HERE/field.xml" -o "$FOLDER" --final-state "$HERE/field.xml")"),
      2, "is an input");
  EXPECT_EQ(text_of(output_ / "pressure.pvd"), deck);
  EXPECT_EQ(text_of(campaign_.scratch / "field.xml"), deck);
}

TEST_F(Folder, OneThatIsInUseIsRefused) {
  ASSERT_EQ(run().status, 0);
  const Contents first = contents_of(output_);
  const int lock = open((output_ / ".flow3d-files").c_str(), O_RDWR | O_CLOEXEC);
  ASSERT_EQ(flock(lock, LOCK_EX), 0);

  expect_one_error(run("", 2), 2, "another run is using the folder");

  close(lock);
  EXPECT_EQ(contents_of(output_), first);
}

// With its list, and as a copy without hidden files leaves it.
TEST_F(Folder, ABranchFromAnEarlierRestartKeepsTheFirstRunAside) {
  for (const bool has_list : {true, false}) {
    fs::remove_all(output_);
    ASSERT_EQ(run().status, 0);
    const Contents first = contents_of(output_);
    if (!has_list) fs::remove(output_ / ".flow3d-files");

    const Job branch = run(R"(-p step 40 -r "$HERE/output/field_restart_000000002")");

    ASSERT_EQ(branch.status, 0) << branch.errors;
    EXPECT_EQ(contents_of(output_ / "earlier-1"), first);
    EXPECT_EQ(records_of(output_ / "steps.csv").at(0)["time_s"], 864000);
    EXPECT_FALSE(fs::exists(output_ / "field_restart_000000006.root"));
    campaign_.expect_whole_files();
  }
}

TEST_F(Folder, OneCommandStartsOrResumes) {
  edit("60 [day]", "40 [day]");
  EXPECT_THAT(run("--resume").log, HasSubstr("has none to resume from"));
  edit("40 [day]", "60 [day]");

  EXPECT_THAT(run("--resume", 2).log, HasSubstr("after 4 steps"));
  EXPECT_EQ(records_of(output_ / "steps.csv").size(), 6);

  fs::resize_file(output_ / "field_restart_000000006.root", 500);
  EXPECT_THAT(run("--resume").log, AllOf(HasSubstr("damaged"), HasSubstr("after 4 steps")));
  EXPECT_EQ(records_of(output_ / "steps.csv").size(), 6);
}

}  // namespace
}  // namespace flow3d::test
