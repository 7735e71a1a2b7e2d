#include "core/json.hpp"

#include <array>

#include "doctor/report.hpp"

namespace flow3d::doctor {
namespace {

Json version(CudaVersion cuda) { return cuda > 0 ? Json(dotted(cuda)) : Json(); }

template <class Items, class Convert>
Json array_of(const Items& items, Convert convert) {
  Json array = Json::array();
  for (const auto& item : items) array.push_back(convert(item));
  return array;
}

Json card_json(const Card& card) {
  return {{"architecture", card.capability},
          {"name", text_or_null(card.name)},
          {"concurrent_managed_access",
           card.name.empty() ? Json() : Json(card.concurrent_managed_access)}};
}

Json group_json(const Group& group) {
  return {{"verdict", to_string(group.verdict)},
          {"machine_code", machine_code_targets(group.code)},
          {"ptx", ptx_targets(group.code)},
          {"objects", group.objects},
          {"owners",
           array_of(group.owners, [](Owner owner) { return text_or_null(to_string(owner)); })},
          {"names", group.names}};
}

Json library_json(const Library& library) {
  return {{"path", library.path},
          {"owner", text_or_null(to_string(library.owner))},
          {"verdict", to_string(library.verdict)},
          {"machine_code", machine_code_targets(library.code)},
          {"ptx", ptx_targets(library.code)},
          {"cuda", version(library.cuda)},
          {"is_mpi", library.is_mpi},
          {"mpi_family", text_or_null(to_string(library.mpi_family))},
          {"blas_bits", library.blas_bits},
          {"groups", array_of(library.groups, group_json)}};
}

/// Null if nothing is known to fail, and yet nothing was judged.
Json can_run(const std::vector<Finding>& findings, bool judged) {
  if (any_fatal(findings)) return false;
  return judged ? Json(true) : Json();
}

Json file_json(const Entry& file) {
  return {{"path", file.path},
          {"kind", std::array{"file", "folder", "process"}.at(static_cast<int>(file.target))},
          {"can_run", can_run(file.findings, any_judged(file.libraries))},
          {"libraries", array_of(file.libraries, library_json)}};
}

Json finding_json(const Finding& finding) {
  return {
      {"fatal", finding.fatal}, {"library", text_or_null(finding.library)}, {"text", finding.text}};
}

}  // namespace

std::string as_json(const Report& report) {
  const Platform& platform = report.platform;
  const Json json = {{"can_run", can_run(report.findings, !nothing_judged(report))},
                     {"driver",
                      {{"state", to_string(platform.state)},
                       {"cuda", version(platform.loading.driver.value_or(0))}}},
                     {"gpus", array_of(platform.cards, card_json)},
                     {"files", array_of(report.files, file_json)},
                     {"findings", array_of(report.findings, finding_json)}};
  return printed(json);
}

}  // namespace flow3d::doctor
