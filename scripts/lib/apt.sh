# shellcheck shell=bash
# The packages of Debian, and of its relatives such as Ubuntu and Mint.

# shellcheck disable=SC2034
apt_vtk_packages=(libvtk9-dev libmetis-dev)
apt_solver_packages=(libtrilinos-kokkos-dev libtrilinos-kokkos-kernels-dev libhypre-dev
  liblapack-dev)

has_apt() {
  command -v apt-get >/dev/null && command -v dpkg-query >/dev/null
}

# A cluster has sudo too, but not for its users.
can_become_root() {
  ((EUID == 0)) && return
  command -v sudo >/dev/null || return 1
  [[ " $(id -Gn) " =~ \ (sudo|admin|wheel)\  ]] || sudo -n true 2>/dev/null
}

as_root() { # COMMAND...
  if ((EUID == 0)); then "$@"; else sudo "$@"; fi
}

# Prints those that are not installed, one a line.
missing_packages() { # PACKAGE...
  local package
  for package in "$@"; do
    [[ $(dpkg-query -W -f '${db:Status-Status}\n' "$package" 2>/dev/null) =~ (^|$'\n')installed ]] ||
      echo "$package"
  done
}

update_package_lists() {
  # A broken list of some other repository must not stop this.
  ${lists_are_fresh:-false} || as_root apt-get -qq update || true
  lists_are_fresh=true
}

# Whether the package is installed, or else could be, in that version or a later one.
apt_offers() { # PACKAGE VERSION
  local version
  if [[ -z $(missing_packages "$1") ]]; then
    version=$(dpkg-query -W -f '${Version}\n' "$1" | sort -V | tail -n 1)
  else
    can_become_root || return 1
    update_package_lists
    version=$(LC_ALL=C apt-cache policy "$1" | sed -n 's/^ *Candidate: \([0-9]\)/\1/p')
  fi
  [[ -n $version ]] && dpkg --compare-versions "${version#*:}" ge "$2"
}

# Ubuntu 22.04, for one, has too old a hypre.
apt_offers_solvers() {
  apt_offers libhypre-dev 2.26 && apt_offers libtrilinos-kokkos-kernels-dev 13.2
}

# Installs those of the packages that are missing.
install_packages() { # PACKAGE...
  local missing
  mapfile -t missing < <(missing_packages "$@")
  ((${#missing[@]} > 0)) || return 0
  if ((EUID != 0)) && ! command -v sudo >/dev/null; then
    echo "error: packages are missing, and there is no sudo. As root, run:" >&2
    echo "  apt-get install ${missing[*]}" >&2
    return 4
  fi
  echo "Installing ${missing[*]}"
  update_package_lists
  as_root env DEBIAN_FRONTEND=noninteractive \
    apt-get -qq install --no-install-recommends "${missing[@]}"
}

# Prints the packages that a host-config needs, one a line, bar Kokkos, Kokkos Kernels and hypre.
apt_packages_for() { # HOST_CONFIG
  printf '%s\n' g++ libfmt-dev libcli11-dev nlohmann-json3-dev libelf-dev
  # These two often come from Kitware or pip, in a newer release than the system's.
  has_cmake || echo cmake
  command -v ninja >/dev/null || echo ninja-build
  [[ $1 != doctor ]] || return 0
  [[ $1 != sanitize ]] || printf '%s\n' clang libclang-rt-dev
  printf '%s\n' xz-utils liblzma-dev zlib1g-dev libpugixml-dev libmuparser-dev libhdf5-dev
  printf '%s\n' libgtest-dev libgmock-dev python3 curl ca-certificates patch
  # The system's hypre is tied to the system's Open MPI; the pinned chain takes any MPI.
  if takes_system_solvers "$1" || ! command -v mpicc >/dev/null; then
    printf '%s\n' libopenmpi-dev openmpi-bin
  fi
}
