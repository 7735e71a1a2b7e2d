#include "doctor/library.hpp"

#include <algorithm>
#include <map>

#include "core/text.hpp"

namespace flow3d::doctor {
namespace {

using Role = GpuObject::Role;

bool share_a_card(const Code& a, const Code& b) {
  return std::any_of(a.begin(), a.end(), [&](const Image& x) {
    return std::any_of(b.begin(), b.end(),
                       [&](const Image& y) { return x.capability == y.capability; });
  });
}

/// If no device-linked image fits the card, the driver links anew from the PTX of the inputs. So it
/// has whatever PTX they all have.
Code with_shared_ptx(Code linked, const std::vector<const GpuObject*>& inputs) {
  for (const Image& image : inputs.front()->code) {
    const auto has_it = [&](const GpuObject* input) { return input->code.count(image) > 0; };
    if (image.form == Form::ptx && std::all_of(inputs.begin(), inputs.end(), has_it)) {
      linked.insert(image);
    }
  }
  return linked;
}

/// The objects as the driver meets them. The inputs of a device link stand for its output, since
/// they have the names. The file does not say which they are, so they are told by their targets.
std::vector<GpuObject> loaded_objects(const std::vector<GpuObject>& objects) {
  std::vector<GpuObject> loaded;
  std::set<const GpuObject*> replaced;
  std::set<Code> links;
  for (const GpuObject& output : objects) {
    if (output.role != Role::device_linked || output.empty) continue;
    std::vector<const GpuObject*> inputs;
    for (const GpuObject& input : objects) {
      const bool own = input.role == Role::relocatable && input.owner != Owner::nvidia;
      if (own && share_a_card(input.code, output.code)) inputs.push_back(&input);
    }
    if (inputs.empty()) continue;
    replaced.insert(&output);
    replaced.insert(inputs.begin(), inputs.end());
    if (!links.insert(output.code).second) continue;
    const Code code = with_shared_ptx(output.code, inputs);
    for (const GpuObject* input : inputs) loaded.emplace_back(*input).code = code;
  }
  for (const GpuObject& object : objects) {
    if (!object.empty && replaced.count(&object) == 0) loaded.push_back(object);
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
  library.blas_bits = binary.blas_bits;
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
  if (library.groups.empty() && binary.has_lto_objects) library.verdict = Verdict::unknown;
  return library;
}

bool driver_is_too_old(const Library& library, const Platform& platform) {
  return major_of(platform.loading.driver.value_or(library.cuda)) < major_of(library.cuda);
}

}  // namespace flow3d::doctor
