#include "simulation/signal_restart.hpp"

#include <fmt/format.h>

#include <chrono>
#include <cstring>

#include "core/checksum.hpp"
#include "core/config.hpp"
#include "output/by_id.hpp"
#include "runtime/gpu.hpp"
#include "runtime/termination.hpp"

namespace flow3d {
namespace {

namespace fs = std::filesystem;
using Rows = std::vector<RestartFile::Row>;

constexpr std::chrono::milliseconds polling_period(10);

/// Copies a vector to the host without calling Kokkos, which the main thread is using.
std::vector<double> fetch(const ConstVector& values) {
  std::vector<double> host(values.size());
  if constexpr (config::has_gpu) {
    if (!host.empty()) copy_from_gpu(values.data(), host.data(), host.size() * sizeof(double));
  } else {
    std::copy_n(values.data(), host.size(), host.begin());
  }
  return host;
}

void add_piece(const fs::path& path, RestartFile& file) {
  std::ifstream piece(path, std::ios::binary);
  for (std::size_t left = fs::file_size(path) / sizeof(RestartFile::Row); left > 0;) {
    Rows rows(std::min(left, RestartFile::most_rows));
    if (!piece.read(reinterpret_cast<char*>(rows.data()),
                    static_cast<std::streamsize>(bytes_of(rows).size())))
      throw cannot_read(path, std::strerror(errno));
    file.add(rows);
    left -= rows.size();
  }
  fs::remove(path);
}

}  // namespace

SignalRestart::SignalRestart(Folder& folder, std::string run, const Mesh& mesh, const Case& input)
    : folder_(folder),
      run_(std::move(run)),
      mesh_(mesh),
      input_(input),
      rank_(rank_of(mesh.comm())),
      ranks_(size_of(mesh.comm())),
      token_(global_max<std::int64_t>(mesh.comm(),
                                      std::chrono::system_clock::now().time_since_epoch().count())),
      thread_([this] { watch(); }) {}

SignalRestart::~SignalRestart() {
  stop();
  std::error_code ignored;
  fs::remove(own_piece_, ignored);
}

void SignalRestart::stop() {
  stopping_ = true;
  wake_.notify_one();
  if (thread_.joinable()) thread_.join();
}

void SignalRestart::during(const State& state, const std::function<void()>& work) {
  const auto show = [this](const State* shown) {
    const std::lock_guard lock(guard_);
    state_ = shown;
  };
  show(&state);
  try {
    work();
  } catch (...) {
    show(nullptr);
    throw;
  }
  show(nullptr);
}

void SignalRestart::watch() {
  std::unique_lock lock(guard_);
  while (!stopping_ && !(state_ != nullptr && was_signalled()))
    wake_.wait_for(lock, polling_period);
  if (stopping_) return;
  try {
    const Checkpoint checkpoint = state_->checkpoint;
    const CellStates cells{fetch_all(state_->fields, fetch), fetch_all(state_->earlier, fetch)};
    lock.unlock();
    save(checkpoint, cells);
  } catch (const std::exception& error) {
    fmt::print(stderr, "warning: no restart could be written at once: {}\n", error.what());
  }
}

/// One rank's partial file. The name has the step count, so that states of different steps never
/// mix.
fs::path SignalRestart::piece(int rank, GlobalIndex steps) const {
  return folder_.path / fmt::format("restart_{}_{}_{}.partial", token_, steps, rank);
}

void SignalRestart::save(const Checkpoint& checkpoint, const CellStates& cells) {
  const GlobalIndex steps = checkpoint.stepper.steps;
  const std::vector<int> order = cells_by_id(mesh_, input_);
  const auto in_blocks = [&](const auto& use) {
    for (auto next = order.begin(); next != order.end();) {
      Rows rows;
      for (; next != order.end() && rows.size() < RestartFile::most_rows; ++next)
        rows.push_back(RestartFile::row_of(mesh_, cells, *next));
      use(rows);
    }
  };
  if (rank_ > 0) {
    WholeFile file(own_piece_ = piece(rank_, steps));
    in_blocks([&](const Rows& rows) { file.stream() << bytes_of(rows); });
    return file.finish();
  }

  RestartFile file(folder_, run_, input_, checkpoint);
  in_blocks([&](const Rows& rows) { file.add(rows); });
  for (int rank = 1; rank < ranks_; ++rank) {
    while (!fs::exists(piece(rank, steps))) {
      if (stopping_) return;
      std::this_thread::sleep_for(polling_period);
    }
    add_piece(piece(rank, steps), file);
  }
  file.finish();
}

}  // namespace flow3d
