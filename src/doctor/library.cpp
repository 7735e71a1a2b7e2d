#include "doctor/library.hpp"

#include <algorithm>
#include <iterator>
#include <map>

#include "core/text.hpp"

namespace flow3d::doctor {
namespace {

using Role = GpuObject::Role;

/// If no device-linked image fits the card, the driver links anew from the PTX of the relocatable
/// objects. So it has whatever PTX they all have.
Code shared_ptx(const std::vector<GpuObject>& objects) {
  std::optional<Code> shared;
  for (const GpuObject& object : objects) {
    if (object.role != Role::relocatable || object.owner == Owner::nvidia) continue;
    Code kept;
    std::copy_if(object.code.begin(), object.code.end(), std::inserter(kept, kept.end()),
                 [&](const Image& image) {
                   return image.form == Form::ptx && (!shared || shared->count(image) > 0);
                 });
    shared = kept;
  }
  return shared.value_or(Code());
}

/// nvcc adds such an object to whatever it links, for its default card if it is told of none. cuFFT
/// has one too, and keeps its real code outside the usual sections.
bool is_empty(const GpuObject& object) {
  return object.tiny && (object.role == Role::device_linked || object.owner == Owner::nvidia);
}

/// The objects as the driver meets them. Relocatable ones stand for their device-linked code, since
/// they have the names.
std::vector<GpuObject> loaded_objects(const std::vector<GpuObject>& objects) {
  const bool has_inputs = std::any_of(objects.begin(), objects.end(), [](const GpuObject& object) {
    return object.role == Role::relocatable;
  });
  const Code ptx = shared_ptx(objects);
  std::vector<GpuObject> loaded;
  Code linked;
  for (const GpuObject& object : objects) {
    if (is_empty(object)) continue;
    if (object.role == Role::device_linked && has_inputs) {
      linked.insert(object.code.begin(), object.code.end());
    } else {
      loaded.push_back(object);
    }
  }
  if (linked.empty()) return loaded;
  linked.insert(ptx.begin(), ptx.end());
  for (GpuObject& object : loaded) {
    if (object.role == Role::relocatable) object.code = linked;
  }
  return loaded;
}

/// NVIDIA's libraries hold objects for single cards, and choose among them as they run. So all of
/// theirs form one group, which fits a card if any of them does.
std::vector<Group> group_by_targets(const std::vector<GpuObject>& objects) {
  std::map<Code, Group> groups;
  for (const GpuObject& object : objects) {
    Group& group = groups[object.owner == Owner::nvidia ? Code() : object.code];
    group.code.insert(object.code.begin(), object.code.end());
    ++group.objects;
    if (object.owner != Owner::unknown) group.owners.insert(object.owner);
    if (object.source.empty()) continue;
    group.names.push_back(object.source +
                          (object.kernel.empty() ? "" : " (" + object.kernel + ")"));
  }
  std::vector<Group> list;
  list.reserve(groups.size());
  for (auto& [code, group] : groups) list.push_back(std::move(group));
  return list;
}

/// The major version, which is in the runtime library's name.
CudaVersion runtime_version(const Linkage& linkage) {
  const std::string_view runtime = "libcudart.so.";
  for (const std::string& name : linkage.needed) {
    if (starts_with(name, runtime))
      return parse_cuda_version(name.substr(runtime.size())).value_or(0);
  }
  return 0;
}

}  // namespace

Library examine(const Binary& binary, const Platform& platform) {
  Library library;
  library.path = binary.path;
  library.owner = binary.owner;
  library.mpi_family = binary.mpi_family;
  library.is_mpi = binary.is_mpi;
  for (const GpuObject& object : binary.objects)
    library.code.insert(object.code.begin(), object.code.end());
  library.cuda = std::max(newest_cuda(library.code), runtime_version(binary.linkage));

  library.groups = group_by_targets(loaded_objects(binary.objects));
  for (Group& group : library.groups) {
    if (group.owners.empty() || library.groups.size() == 1) group.owners.insert(binary.owner);
    for (const Card& card : platform.cards) {
      const Verdict verdict = driver_is_too_old(library, platform)
                                  ? Verdict::cannot_run
                                  : judge(group.code, card.capability, platform.loading);
      if (group.verdict != Verdict::unknown && verdict <= group.verdict) continue;
      group.verdict = verdict;
      group.card = card;
    }
    library.verdict = std::max(library.verdict, group.verdict);
  }
  return library;
}

bool driver_is_too_old(const Library& library, const Platform& platform) {
  return major_of(platform.loading.driver.value_or(library.cuda)) < major_of(library.cuda);
}

}  // namespace flow3d::doctor
