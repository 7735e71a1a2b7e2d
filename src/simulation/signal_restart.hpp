#pragma once

#include <atomic>
#include <condition_variable>
#include <functional>
#include <mutex>
#include <thread>

#include "simulation/restart.hpp"

namespace flow3d {

/// Writes a restart as soon as a signal comes, from a thread of its own. mpirun kills its ranks a
/// second after SIGTERM, and a linear solve may take much longer.
///
/// Only the main thread may call MPI. So each rank leaves its cells in a file, and rank 0 joins
/// those. That needs the signal on every rank; otherwise the run stops at its next Newton
/// iteration.
class SignalRestart {
 public:
  /// The folder, the mesh and the case must outlive it. Collective.
  SignalRestart(Folder& folder, std::string run, const Mesh& mesh, const Case& input);
  ~SignalRestart();
  SignalRestart(const SignalRestart&) = delete;
  SignalRestart& operator=(const SignalRestart&) = delete;

  struct State {
    Checkpoint checkpoint;
    std::vector<ConstVector> fields;
    std::vector<Vector> earlier;
  };

  /// Runs work that leaves the state's vectors as they are. Meanwhile, a signal saves that state.
  void during(const State& state, const std::function<void()>& work);

  /// Stops the thread. It finishes a file that it is writing, but stops waiting for other ranks.
  void stop();

 private:
  void watch();
  void save(const Checkpoint& checkpoint, const CellStates& cells);
  std::filesystem::path piece(int rank, GlobalIndex steps) const;

  Folder& folder_;
  std::string run_;
  const Mesh& mesh_;
  const Case& input_;
  int rank_, ranks_;
  std::int64_t token_;  ///< Tells this run's pieces from those that a killed one has left.
  std::filesystem::path own_piece_;

  std::mutex guard_;
  std::condition_variable wake_;
  const State* state_ = nullptr;
  std::atomic<bool> stopping_ = false;
  std::thread thread_;
};

}  // namespace flow3d
