#include "doctor/code.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <map>

#include "core/text.hpp"

namespace flow3d::doctor {
namespace {

std::vector<std::string> targets(const Code& code, bool ptx) {
  std::vector<std::string> names;
  for (const Image& image : code) {
    const std::string name =
        fmt::format("{}_{}{}", std::array{"sm", "lto", "compute"}.at(static_cast<int>(image.form)),
                    image.capability, std::array{"", "f", "a"}.at(static_cast<int>(image.reach)));
    if ((image.form == Form::ptx) == ptx && !contains(names, name)) names.push_back(name);
  }
  return names;
}

bool reaches(const Image& image, int capability) {
  if (image.reach == Reach::exact) return capability == image.capability;
  const bool portable = image.form == Form::ptx && image.reach == Reach::usual;
  return capability >= image.capability && (portable || capability / 10 == image.capability / 10);
}

/// A driver runs the machine code of any release of its own major version, but compiles no PTX
/// that is newer than itself.
bool loads(const Image& image, const Loading& loading) {
  const CudaVersion driver = loading.driver.value_or(image.cuda);
  if (image.form == Form::ptx) return loading.ptx && driver >= image.cuda;
  return loading.machine_code && major_of(driver) >= major_of(image.cuda);
}

}  // namespace

std::string dotted(CudaVersion version) {
  return fmt::format("{}.{}", major_of(version), version % 1000 / 10);
}

std::vector<std::string> machine_code_targets(const Code& code) { return targets(code, false); }

std::vector<std::string> ptx_targets(const Code& code) { return targets(code, true); }

CudaVersion newest_cuda(const Code& code) {
  CudaVersion newest = 0;
  for (const Image& image : code) newest = std::max(newest, image.cuda);
  return newest;
}

std::string to_string(Verdict verdict) {
  return std::array{"no GPU code", "native", "JIT", "cannot run", "unknown"}.at(
      static_cast<int>(verdict));
}

Verdict judge(const Code& code, int capability, const Loading& loading) {
  Verdict best = Verdict::cannot_run;
  for (const Image& image : code) {
    if (!reaches(image, capability) || !loads(image, loading)) continue;
    best = std::min(best, image.form == Form::ptx ? Verdict::jit : Verdict::native);
  }
  return best;
}

std::pair<CudaVersion, CudaVersion> drivers_for(int capability) {
  const std::map<int, CudaVersion> first{{0, 0},       {60, 8000},   {70, 9000},   {75, 10000},
                                         {80, 11000},  {86, 11010},  {87, 11040},  {89, 11080},
                                         {100, 12080}, {103, 12090}, {110, 13000}, {120, 12080},
                                         {121, 12090}, {122, 13000}};
  // Kepler's support ended with driver 470, and that up to Volta with 580.
  const std::map<int, CudaVersion> last{{0, 11040}, {50, 13000}, {75, 99990}};
  return {std::prev(first.upper_bound(capability))->second,
          std::prev(last.upper_bound(capability))->second};
}

std::optional<int> parse_capability(const std::string& text) {
  std::string digits = text.substr(starts_with(text, "sm_") ? 3 : 0);
  if (!digits.empty() && (digits.back() == 'a' || digits.back() == 'f')) digits.pop_back();
  if (digits.size() > 2 && digits[digits.size() - 2] == '.') digits.erase(digits.size() - 2, 1);
  const std::optional<int> capability = parse_integer(digits);
  // The lower bound tells 12, a major version alone, from a card.
  if (!capability || *capability < 30 || *capability > 999) return std::nullopt;
  return capability;
}

std::optional<CudaVersion> parse_cuda_version(const std::string& text) {
  const std::size_t dot = text.find('.');
  const std::optional<int> major = parse_integer(text.substr(0, dot));
  const std::optional<int> minor =
      dot == std::string::npos ? 0 : parse_integer(text.substr(dot + 1));
  if (!major || !minor || *major < 1 || *major > 99 || *minor < 0 || *minor > 99)
    return std::nullopt;
  return 1000 * *major + 10 * *minor;
}

}  // namespace flow3d::doctor
