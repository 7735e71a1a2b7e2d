#pragma once

#include <nlohmann/json.hpp>

#include "core/files.hpp"

namespace flow3d {

using Json = nlohmann::ordered_json;

inline Json text_or_null(const std::string& text) { return text.empty() ? Json() : Json(text); }

/// Paths, symbols and values quoted in errors need not be UTF-8.
inline std::string printed(const Json& json) {
  return json.dump(2, ' ', false, Json::error_handler_t::replace) + '\n';
}

inline void save_json(const std::filesystem::path& path, const Json& json) {
  WholeFile file(path);
  file.stream() << printed(json);
  file.finish();
}

}  // namespace flow3d
