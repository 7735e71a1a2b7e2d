#pragma once

// The libraries that the doctor knows by name, and how each is rebuilt for a card.

#include <string>
#include <string_view>

namespace flow3d::doctor {

enum class Owner { unknown, flow3d, hypre, kokkos, kokkos_kernels, nvidia };

std::string to_string(Owner owner);

/// From the name of a library, or of a source file.
Owner owner_of_file(std::string_view name);

bool comes_with_the_driver(std::string_view name);

/// NVIDIA's static libraries rename their symbols to libcusparse_static_<hash>, and so on.
bool is_hidden_by_nvidia(std::string_view symbol);

/// From a symbol of an object with GPU code.
Owner owner_of_symbol(std::string_view symbol);

/// A sentence, without its full stop.
std::string how_to_rebuild(Owner owner, int capability);

}  // namespace flow3d::doctor
