# shellcheck shell=bash disable=SC2154
# Provides what a host-config needs: by apt where that is possible, and otherwise from conda-forge.

# shellcheck source-path=SCRIPTDIR source=apt.sh
source "$root/scripts/lib/apt.sh"
# shellcheck source-path=SCRIPTDIR source=conda.sh
source "$root/scripts/lib/conda.sh"

has_cmake() {
  local version
  version=$(cmake --version 2>/dev/null | sed -n '1s/.* //p') &&
    printf '%s\n' 3.21 "$version" | sort -CV
}

# Whether the host-config sets this variable to something.
sets() { # HOST_CONFIG VARIABLE
  grep -qE "^ *set\($2 +\"?[^\" ]" "$root/host-configs/$1.cmake"
}

takes_system_solvers() { # HOST_CONFIG
  [[ $1 == cpu || $1 == checked || $1 == sanitize ]]
}

# Sets `wanted` to apt's packages for the host-config.
list_apt_packages() { # HOST_CONFIG
  mapfile -t wanted < <(apt_packages_for "$1")
  if ${with_vtk:-false}; then wanted+=("${apt_vtk_packages[@]}"); fi
}

apt_will_do() { # HOST_CONFIG
  local wanted
  has_apt || return 1
  list_apt_packages "$1"
  [[ -n $(missing_packages "${wanted[@]}") ]] || return 0
  can_become_root && { has_cmake || apt_offers cmake 3.21; }
}

# Sets `origin` to apt, to conda, or to none, which takes the machine as it is.
choose_origin() { # HOST_CONFIG
  origin=${FLOW3D_PACKAGES:-}
  if [[ -n $origin ]]; then
    [[ ! $origin =~ ^(apt|conda|none)$ ]] || return 0
    echo "error: FLOW3D_PACKAGES is '$origin'; give apt, conda or none" >&2
    return 2
  elif apt_will_do "$1"; then
    origin=apt
  elif find_conda >/dev/null; then
    origin=conda
  else
    origin=none
  fi
}

provide_by_apt() { # HOST_CONFIG
  local wanted
  list_apt_packages "$1"
  if takes_system_solvers "$1"; then
    if apt_offers_solvers; then
      wanted+=("${apt_solver_packages[@]}")
    else
      cmake_options+=(-DFLOW3D_PINNED_CHAIN=serial)
    fi
  fi
  install_packages "${wanted[@]}"
}

# Environments are named by a hash of their packages, and shared by all checkouts.
provide_by_conda() { # HOST_CONFIG
  local wanted
  mapfile -t wanted < <(conda_packages)
  if ${with_vtk:-false}; then wanted+=("${conda_vtk_packages[@]}"); fi
  # The machine's own toolkit is the one that suits its driver.
  if sets "$1" CMAKE_CUDA_ARCHITECTURES && ! has_cuda_toolkit; then
    wanted+=("${conda_cuda_packages[@]}")
  fi
  if takes_system_solvers "$1"; then cmake_options+=(-DFLOW3D_PINNED_CHAIN=serial); fi

  environment=$(cache_folder)/conda/$(echo "${wanted[@]}" | sha256sum | cut -c1-12)
  make_environment "$environment" "${wanted[@]}"
  activate_environment "$environment"
  echo "Using conda-forge's packages. For their mpirun: export PATH=$environment/bin:\$PATH"
}

has_cuda_toolkit() {
  command -v "${CUDACXX:-nvcc}" >/dev/null || [[ -x /usr/local/cuda/bin/nvcc ]]
}

# Sets `cmake_options`, and `environment` to conda's if one is used.
provide_packages() { # HOST_CONFIG
  cmake_options=() environment=
  choose_origin "$1"
  [[ $origin == none ]] || "provide_by_$origin" "$1"
}

list_needs() { # HOST_CONFIG
  cat >&2 <<END

flow3d installs what it needs by apt, given root, or else by micromamba, mamba or conda. Put one of
those three on PATH, or install these yourself:
  a C and a C++17 compiler, CMake 3.21 or later, Ninja, fmt, CLI11, nlohmann-json and libelf
END
  if [[ $1 != doctor ]]; then
    echo "  MPI, pugixml, liblzma, zlib, muParser, HDF5 1.10.7 or later," >&2
    echo "  GoogleTest with GoogleMock, and Python 3.9 or later" >&2
  fi
  if takes_system_solvers "$1"; then
    echo "  Kokkos and Kokkos Kernels 3.4 or later, and hypre 2.26 or later" >&2
    echo "Or let 'scripts/build openmp' build those last three." >&2
  elif [[ $1 != doctor ]]; then
    echo "  curl and patch; and for a GPU, the CUDA toolkit" >&2
  fi
  echo "Debian and Ubuntu call them: $(apt_packages_for "$1" | xargs)" >&2
}
