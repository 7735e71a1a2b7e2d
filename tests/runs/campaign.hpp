#pragma once

// A deck that writes every kind of output, and a folder that several runs of it share.

#include <functional>

#include "runs/launch.hpp"

namespace flow3d::test {

struct Campaign {
  /// Each of the outputs is written in every `period`th cycle, and a period of 0 leaves it out.
  struct Periods {
    int plot = 1, restart = 3, history = 1;
  };
  explicit Campaign(Periods periods = {1, 3, 1});

  /// For the launcher. Each rank's shell first runs the commands of the prelude.
  std::string command(const std::string& arguments = "", const std::string& prelude = "") const;

  /// Sends the signal to one of the ranks, so many seconds after the run has begun its steps.
  Job interrupt(int ranks, int signal, double delay, const std::string& arguments = "") const;

  /// Does anything then, given the ids of two of the ranks' processes.
  Job meddle(int ranks, const std::function<void(const std::vector<int>&)>& act, double delay,
             const std::string& arguments) const;

  /// From the last restart, or from the start if there is none.
  Job resume(int ranks) const;

  /// Whatever has a file's final name must be whole.
  void expect_whole_files() const;

  /// The same files, the same records in each history, and the same pressure at the end.
  void expect_same_as(const Campaign& reference) const;

  nlohmann::json report() const { return nlohmann::json::parse(text_of(output / "report.json")); }

  Scratch scratch;
  std::filesystem::path output = scratch / "output";
};

}  // namespace flow3d::test
