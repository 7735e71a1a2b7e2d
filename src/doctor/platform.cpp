#include "doctor/platform.hpp"

#include <dlfcn.h>
#include <fmt/format.h>

#include <array>
#include <cstdlib>

#include "core/text.hpp"

namespace flow3d::doctor {
namespace {

// From cuda.h. The driver's interface keeps these numbers from release to release.
enum Result {
  success = 0,
  stub_library = 34,
  no_device = 100,
  not_found = 500,
  driver_mismatch = 803,
  compatibility_not_supported = 804
};
enum Attribute { major = 75, minor = 76, concurrent_managed_access = 89 };

template <class... Arguments>
int call(void* driver, const char* name, Arguments... arguments) {
  const auto function = reinterpret_cast<int (*)(Arguments...)>(dlsym(driver, name));
  return function != nullptr ? function(arguments...) : not_found;
}

Card read_card(void* driver, int ordinal) {
  int device = 0;
  call(driver, "cuDeviceGet", &device, ordinal);
  const auto attribute = [&](int which) {
    int value = 0;
    call(driver, "cuDeviceGetAttribute", &value, which, device);
    return value;
  };
  const auto text = [&](const char* function) {
    std::array<char, 256> letters{};
    call(driver, function, letters.data(), static_cast<int>(letters.size()) - 1, device);
    return std::string(letters.data());
  };
  Card card{10 * attribute(major) + attribute(minor), text("cuDeviceGetName"),
            text("cuDeviceGetPCIBusId"), 0, attribute(concurrent_managed_access) != 0};
  call(driver, "cuDeviceTotalMem_v2", &card.memory_bytes, device);
  return card;
}

std::string visible_devices() {
  const char* visible = std::getenv("CUDA_VISIBLE_DEVICES");
  return visible != nullptr ? fmt::format("CUDA_VISIBLE_DEVICES is set to '{}'", visible)
                            : "CUDA_VISIBLE_DEVICES is not set";
}

std::pair<DriverState, std::string> explain(void* driver, int result) {
  const char* meaning = "an unknown error";
  call(driver, "cuGetErrorString", result, &meaning);
  switch (result) {
    case success:
    case no_device:
      return {DriverState::no_device,
              fmt::format(
                  "no GPU is visible, although NVIDIA's driver is installed; {}. Change that, or "
                  "ask the batch system or the container for a GPU",
                  visible_devices())};
    case stub_library:
      return {
          DriverState::no_driver,
          "no NVIDIA driver is loaded: libcuda.so.1 is the toolkit's stub. Take its stubs folder "
          "out of LD_LIBRARY_PATH"};
    case driver_mismatch:
    case compatibility_not_supported:
      return {
          DriverState::failed,
          "NVIDIA's libcuda.so.1 does not match its kernel module. After an update, restart the "
          "machine; otherwise take any cuda/compat folder out of the library path"};
    default:
      return {
          DriverState::failed,
          fmt::format("NVIDIA's driver does not start: {} (error {}); {}. See what nvidia-smi says",
                      meaning != nullptr ? meaning : "", result, visible_devices())};
  }
}

/// With the driver's two switches, as this environment sets them.
Loading loading_here(std::optional<CudaVersion> driver) {
  return {driver, number_in_environment("CUDA_FORCE_PTX_JIT") != 1,
          number_in_environment("CUDA_DISABLE_PTX_JIT") != 1};
}

}  // namespace

std::string describe(const Card& card) {
  return fmt::format("{} ({}.{}, {} GiB, {})", card.name, card.capability / 10,
                     card.capability % 10, card.memory_bytes >> 30U, card.bus_address);
}

std::string to_string(DriverState state) {
  return std::array{"ready", "no driver", "no device", "failed", "not asked"}.at(
      static_cast<int>(state));
}

Platform this_platform() {
  Platform platform;
  // Never closed: the driver starts threads of its own. Global, since Kokkos 4 calls it too.
  void* driver = dlopen("libcuda.so.1", RTLD_LAZY | RTLD_GLOBAL);
  if (driver == nullptr) {
    platform.state = DriverState::no_driver;
    platform.trouble =
        "no NVIDIA driver is installed (libcuda.so.1 cannot be loaded). Install one, or use a "
        "machine with a GPU; a container needs --gpus or --nv";
    return platform;
  }

  if (int version = 0; call(driver, "cuDriverGetVersion", &version) == success)
    platform.loading = loading_here(version);

  int count = 0;
  int result = call(driver, "cuInit", 0U);
  if (result == success) result = call(driver, "cuDeviceGetCount", &count);
  for (int ordinal = 0; ordinal < count; ++ordinal)
    platform.cards.push_back(read_card(driver, ordinal));
  platform.state = DriverState::ready;
  if (count == 0) std::tie(platform.state, platform.trouble) = explain(driver, result);
  return platform;
}

Platform supposed_platform(int capability, std::optional<CudaVersion> driver) {
  Platform platform;
  platform.loading = loading_here(driver);
  platform.cards.emplace_back().capability = capability;
  return platform;
}

}  // namespace flow3d::doctor
