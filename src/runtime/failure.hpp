#pragma once

// Failures of the machine, in words that say where they happened.

#include "core/error.hpp"

namespace flow3d {

/// `request` is such as "'arena' needs 800 bytes".
Error out_of_device_memory(const std::string& request);

/// Throws out_of_device_memory unless the GPU has this many bytes free. A successful allocation
/// does not prove it: WSL2 falls back to host memory, which makes every kernel very slow.
void require_free_memory(std::size_t bytes, const std::string& request);

Error refused_launch(const std::string& label, const std::string& reason);

/// The exception itself if it is an Error, and otherwise what it means to the user.
Error as_error(const std::exception& exception);

}  // namespace flow3d
