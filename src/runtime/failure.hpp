#pragma once

// Failures of the machine, in words that say where they happened.

#include "core/error.hpp"

namespace flow3d {

/// `request` is such as "'arena' needs 800 bytes".
Error out_of_device_memory(const std::string& request);

/// The exception itself if it is an Error, and otherwise what it means to the user.
Error as_error(const std::exception& exception);

}  // namespace flow3d
