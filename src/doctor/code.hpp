#pragma once

// GPU code, and NVIDIA's rules for which cards can run it.

#include <optional>
#include <set>
#include <string>
#include <tuple>
#include <vector>

namespace flow3d::doctor {

/// A CUDA release, numbered as CUDA does it: 12080 is 12.8.
using CudaVersion = int;

inline int major_of(CudaVersion version) { return version / 1000; }
std::string dotted(CudaVersion version);

enum class Form { machine_code, link_time_code, ptx };

/// How far code reaches beyond the compute capability that it names.
enum class Reach {
  usual,   ///< Machine code: to later minor versions. PTX: to every later card.
  family,  ///< Suffix f: to later minor versions.
  exact,   ///< Suffix a: no further.
};

/// One translation of one source file.
struct Image {
  Form form = Form::machine_code;
  int capability = 0;  ///< 86 is compute capability 8.6.
  Reach reach = Reach::usual;
  CudaVersion cuda = 0;  ///< It was made by this release or a later one.

  auto key() const { return std::tie(form, capability, reach, cuda); }
  bool operator<(const Image& other) const { return key() < other.key(); }
};

/// The images among which the driver chooses.
using Code = std::set<Image>;

/// As nvcc spells them, such as sm_90a or compute_80. Link-time code counts as machine code.
std::vector<std::string> machine_code_targets(const Code& code);
std::vector<std::string> ptx_targets(const Code& code);

/// The newest release that any of the images is known to come from, or 0.
CudaVersion newest_cuda(const Code& code);

/// From best to worst.
enum class Verdict { no_gpu_code, native, jit, cannot_run, unknown };

std::string to_string(Verdict verdict);

/// What a driver is willing to load.
struct Loading {
  std::optional<CudaVersion> driver;  ///< None: any release.
  bool machine_code = true;           ///< CUDA_FORCE_PTX_JIT turns this off,
  bool ptx = true;                    ///< and CUDA_DISABLE_PTX_JIT this.
};

Verdict judge(const Code& code, int capability, const Loading& loading = {});

/// The first and the last CUDA release whose driver knows the card. A present card needs no such
/// list, since its driver says. For one that is not listed, these are bounds.
std::pair<CudaVersion, CudaVersion> drivers_for(int capability);

/// From 120, 12.0 or sm_120. A suffix describes code and not a card, so it is ignored.
std::optional<int> parse_capability(const std::string& text);

/// From 12.8 or 13.
std::optional<CudaVersion> parse_cuda_version(const std::string& text);

}  // namespace flow3d::doctor
