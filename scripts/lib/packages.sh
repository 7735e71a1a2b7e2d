# shellcheck shell=bash
# Installs Debian's packages where that is possible, and otherwise says what is needed.

# shellcheck disable=SC2034
vtk_packages=(libvtk9-dev libmetis-dev)

is_debian() {
  grep -qx 'ID=debian' /etc/os-release 2>/dev/null
}

# Installs those of the packages that are missing. Does nothing on other systems.
install_packages() { # PACKAGE...
  is_debian || return 0
  local package missing=() as_root=()
  for package in "$@"; do
    [[ $(dpkg-query -W -f '${db:Status-Status}' "$package" 2>/dev/null) == installed ]] ||
      missing+=("$package")
  done
  ((${#missing[@]} > 0)) || return 0

  if ((EUID != 0)); then
    as_root=(sudo)
    if ! command -v sudo >/dev/null; then
      echo "error: packages are missing, and there is no sudo. As root, run:" >&2
      echo "  apt-get install ${missing[*]}" >&2
      return 4
    fi
  fi
  echo "Installing ${missing[*]}"
  # A broken list of some other repository must not stop this.
  "${as_root[@]}" apt-get -qq update || true
  "${as_root[@]}" env DEBIAN_FRONTEND=noninteractive \
    apt-get -qq install --no-install-recommends "${missing[@]}"
}

# Prints the packages that a host-config needs, one a line.
packages_for() { # HOST_CONFIG
  printf '%s\n' g++ cmake ninja-build libfmt-dev libcli11-dev nlohmann-json3-dev libelf-dev
  [[ $1 != doctor ]] || return 0
  if [[ $1 == sanitize ]]; then
    printf '%s\n' clang libclang-rt-dev
    set -- cpu
  fi
  printf '%s\n' xz-utils liblzma-dev libpugixml-dev libmuparser-dev libhdf5-dev
  printf '%s\n' libgtest-dev libgmock-dev python3
  # Debian's hypre is tied to Debian's Open MPI; the pinned chain takes any MPI that is there.
  if [[ $1 == cpu ]] || ! command -v mpicc >/dev/null; then
    printf '%s\n' libopenmpi-dev openmpi-bin
  fi
  if [[ $1 == cpu ]]; then
    printf '%s\n' libtrilinos-kokkos-dev libtrilinos-kokkos-kernels-dev libhypre-dev liblapack-dev
  else
    printf '%s\n' curl ca-certificates patch
  fi
}

list_needs() { # HOST_CONFIG
  cat >&2 <<END

flow3d installs its dependencies only on Debian. Here, install these yourself:
  a C and a C++17 compiler, CMake 3.21 or later, Ninja, fmt, CLI11, nlohmann-json and libelf
END
  if [[ $1 != doctor ]]; then
    echo "  MPI, pugixml, liblzma, muParser, HDF5 1.10.7 or later," >&2
    echo "  GoogleTest with GoogleMock, and Python 3.9 or later" >&2
  fi
  if [[ $1 == cpu ]]; then
    echo "  Kokkos and Kokkos Kernels 3.4 or later, and hypre 2.26 or later" >&2
    echo "Or let 'scripts/build openmp' build those last three." >&2
  elif [[ $1 != doctor ]]; then
    echo "  curl and patch; and for a GPU, the CUDA toolkit" >&2
  fi
  echo "Debian calls them: $(packages_for "$1" | xargs)" >&2
}
