# shellcheck shell=bash disable=SC2154
# conda-forge's packages, in an environment of flow3d's own. They need no root.

# shellcheck disable=SC2034
conda_vtk_packages=(vtk metis) # vtk-base's CMake package names libraries that only vtk brings.
# shellcheck disable=SC2034
conda_cuda_packages=(cuda-nvcc cuda-cudart-dev cuda-cupti-dev cuda-profiler-api libcublas-dev
  libcurand-dev libcusolver-dev libcusparse-dev)

# Prints the path of micromamba, mamba or conda. A shell's set-up may have left only a variable.
find_conda() {
  local tool
  for tool in micromamba "${MAMBA_EXE:-}" mamba conda "${CONDA_EXE:-}"; do
    type -P "$tool" && return
  done
}

# Prints the packages of environment.yml, one a line.
conda_packages() {
  sed -n 's/^  - //p' "$root/environment.yml" | sed "s/_linux-64/_$(conda_platform)/"
}

conda_platform() {
  uname -m | sed 's/^x86_/linux-/; t; s/^/linux-/'
}

# Makes the environment unless it is whole already.
make_environment() { # FOLDER PACKAGE...
  local tool
  [[ ! -f $1/complete ]] || return 0
  if ! tool=$(find_conda); then
    echo "error: conda-forge's packages need micromamba, mamba or conda on PATH" >&2
    return 4
  fi
  mkdir -p "$(dirname "$1")"
  (
    flock 9 # Another build may be making it.
    [[ ! -f $1/complete ]] || exit 0
    echo "Installing conda-forge's packages in $1"
    rm -rf "$1"
    "$tool" create --quiet --yes --prefix "$1" --override-channels -c conda-forge "${@:2}" >&2 &&
      touch "$1/complete"
  ) 9>"$1.lock"
}

# As `conda activate` does, which would need the user's shell to be set up for it.
activate_environment() { # FOLDER
  local script
  # The flags of another environment would bring in its headers and libraries.
  [[ -z ${CONDA_PREFIX:-} ]] ||
    unset {C,CXX,CPP,LD}FLAGS CMAKE_PREFIX_PATH NVCC_PREPEND_FLAGS CC CXX
  export CONDA_PREFIX=$1 PATH=$1/bin:$PATH
  set +eu # These scripts are not written for either.
  for script in "$1"/etc/conda/activate.d/*.sh; do
    # shellcheck source=/dev/null
    source "$script" >/dev/null
  done
  set -eu
}
