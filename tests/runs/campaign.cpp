#include "runs/campaign.hpp"

#include <fmt/format.h>
#include <gmock/gmock.h>

#include <atomic>
#include <csignal>
#include <set>
#include <thread>

#include "core/config.hpp"
#include "core/text.hpp"
#include "output/hdf5_file.hpp"
#include "support/dense.hpp"

namespace flow3d::test {
namespace {

namespace fs = std::filesystem;

std::string event(const std::string& name, const std::string& target, int period) {
  if (period == 0) return "";
  return fmt::format(R"(<PeriodicEvent name="{}" target="{}" cycleFrequency="{}"/>)", name, target,
                     period);
}

/// Relative to the folder, and without those that are hidden, unfinished or an earlier run's.
std::set<fs::path> files_in(const fs::path& folder) {
  std::set<fs::path> files;
  for (const fs::path& path : fs::recursive_directory_iterator(folder)) {
    const std::string name = path.lexically_relative(folder);
    if (fs::is_regular_file(path) && path.extension() != ".partial" && name[0] != '.' &&
        !starts_with(name, "earlier-"))
      files.insert(name);
  }
  return files;
}

Values dataset(const fs::path& path, const std::string& name) {
  if constexpr (config::has_hdf5) return Hdf5File(path).read(name);
  return {};
}

void expect_whole(const fs::path& path) {
  using testing::EndsWith;
  const std::string text = text_of(path);
  const fs::path kind = path.extension();
  if (kind == ".json") {
    EXPECT_TRUE(nlohmann::json::accept(text));
  } else if (kind == ".csv") {
    EXPECT_THAT(text, EndsWith("\n"));
  } else if (kind == ".root") {
    EXPECT_EQ(text.substr(text.size() - 16, 8), std::string(8, '\0'));
  } else if (kind == ".hdf5") {
    const std::size_t records = dataset(path, "pressure Time").size();
    EXPECT_GT(records, 0);
    EXPECT_EQ(3 * dataset(path, "pressure").size(), dataset(path, "pressure elementCenter").size());
    EXPECT_EQ(dataset(path, "pressure").size(), 160 * records);
  } else {
    EXPECT_THAT(text, EndsWith("</VTKFile>\n"));
  }
  if (kind != ".pvd" && kind != ".vtm") return;
  const std::string last = selected(path, "(//DataSet/@file)[last()]");
  EXPECT_TRUE(fs::exists(path.parent_path() / last)) << last;
}

Values column(const fs::path& path, const std::string& name) {
  Values values;
  for (const Record& row : records_of(path)) values.push_back(row[name]);
  return values;
}

}  // namespace

Campaign::Campaign(Periods periods) {
  std::string text = replaced(own_deck("wells.xml"), R"(value="40")", R"(value="8")");
  const std::size_t begin = text.find(R"(<PeriodicEvent name="plots")");
  text.erase(begin, text.find(R"(<PeriodicEvent name="steps")") - begin);
  text = replaced(text, R"(forceDt="1 [day]")", R"(forceDt="$step$ [day]")");
  text = replaced(text, "<Parameters>", R"(<Parameters><Parameter name="step" value="2"/>)");

  std::string events = event("plots", "/Outputs/pressure", periods.plot) +
                       event("restarts", "/Outputs/restart", periods.restart);
  if (config::has_hdf5) {
    events += event("gauges", "/Tasks/gauges", periods.history) +
              event("history", "/Outputs/history", periods.history);
    text = replaced(text, "<Tasks>", R"(<Tasks><PackCollection name="gauges" fieldName="pressure"
                                        objectPath="ElementRegions/reservoir"/>)");
    text = replaced(text, "<Outputs>",
                    R"(<Outputs><TimeHistory name="history" sources="{ /Tasks/gauges }"/>)");
  }
  scratch.write("field.xml", text.insert(text.find(R"(<PeriodicEvent name="steps")"), events));
}

std::string Campaign::command(const std::string& arguments, const std::string& prelude) const {
  setenv("HERE", scratch.path().c_str(), 1);
  return fmt::format(R"(sh -c '{} exec "$FLOW3D_PROGRAM" -i "$HERE/field.xml" -o "$HERE/output" )"
                     R"(--final-state "$HERE/state.csv" {}')",
                     prelude, arguments);
}

Job Campaign::interrupt(int ranks, int signal, double delay, const std::string& arguments) const {
  return meddle(
      ranks, [&](const std::vector<int>& ids) { kill(ids.back(), signal); }, delay, arguments);
}

Job Campaign::meddle(int ranks, const std::function<void(const std::vector<int>&)>& act,
                     double delay, const std::string& arguments) const {
  std::atomic<bool> ended = false;
  std::thread sender([&] {
    while (!ended && !fs::exists(output / "steps.csv"))
      std::this_thread::sleep_for(std::chrono::milliseconds(1));
    std::this_thread::sleep_for(std::chrono::duration<double>(delay));
    const std::vector<std::string> ids = split(text_of(scratch / "ranks"));
    if (!ended) act(std::vector<int>{std::stoi(ids.front()), std::stoi(ids.back())});
  });
  Job job(ranks, command(arguments, R"(echo $$ >>"$HERE/ranks";)"));
  ended = true;
  sender.join();
  return job;
}

Job Campaign::resume(int ranks) const { return {ranks, command("--resume")}; }

void Campaign::expect_whole_files() const {
  for (const fs::path& file : files_in(output)) {
    SCOPED_TRACE(file);
    expect_whole(output / file);
  }
}

void Campaign::expect_same_as(const Campaign& reference) const {
  expect_whole_files();
  for (const fs::path& file : files_in(reference.output)) {
    SCOPED_TRACE(file);
    const fs::path own = output / file;
    const fs::path other = reference.output / file;
    ASSERT_TRUE(fs::exists(own));
    if (file.extension() == ".csv") {
      EXPECT_EQ(column(own, "time_s"), column(other, "time_s"));
    } else if (file.extension() == ".pvd") {
      EXPECT_EQ(text_of(own), text_of(other));
    } else if (file.extension() == ".hdf5") {
      EXPECT_EQ(dataset(own, "pressure Time"), dataset(other, "pressure Time"));
      EXPECT_LT(largest_difference(dataset(own, "pressure"), dataset(other, "pressure")), 0.1);
    }
  }
  EXPECT_LT(largest_difference(column(scratch / "state.csv", "pressure"),
                               column(reference.scratch / "state.csv", "pressure")),
            0.1);
}

}  // namespace flow3d::test
