# shellcheck shell=bash
# The options that scripts/tpl/build and scripts/tpl/check share.
#
#   --backend serial|openmp|cuda
#   --cc CC  --cxx CXX  --mpicc MPICC   the host compilers, and the MPI
#   --arch ARCHITECTURE                 one entry of CMAKE_CUDA_ARCHITECTURES: 120, 90a, 80-virtual
#   --nvcc NVCC                         names the CUDA toolkit
#   --clang CLANG++                     compiles Kokkos' device code, in place of nvcc
#   --vendor-kernels on|off             Kokkos Kernels calls cuBLAS and cuSPARSE

declare -A setting=([backend]="" [cc]=cc [cxx]=c++ [mpicc]=mpicc [arch]="" [nvcc]=nvcc [clang]=""
  [vendor-kernels]=off)

refuse() {
  echo "error: $*" >&2
  exit 2
}

locate() { # TOOL...
  local tool path
  for tool in "$@"; do
    path=$(command -v "${setting[$tool]}") ||
      refuse "cannot find '${setting[$tool]}'; put it on PATH, or name it with --$tool"
    setting[$tool]=$path
  done
}

# Fills `setting`, with each compiler as a full path, and sets `operands` to the other arguments.
# shellcheck disable=SC2034
read_settings() {
  local tools=(cc cxx)
  while [[ ${1:-} == --* ]]; do
    [[ -v setting[${1#--}] && $# -ge 2 ]] ||
      refuse "'$1' is no option with a value; the options are $(printf -- '--%s ' "${!setting[@]}")"
    setting[${1#--}]=$2
    shift 2
  done
  operands=("$@")

  [[ ${setting[vendor-kernels]} =~ ^(on|off)$ ]] ||
    refuse "--vendor-kernels is '${setting[vendor-kernels]}'; give on or off"
  case ${setting[backend]} in
    serial | openmp)
      [[ -z ${setting[arch]}${setting[clang]} && ${setting[vendor-kernels]} == off ]] ||
        refuse "--arch, --clang and --vendor-kernels need --backend cuda"
      ;;
    cuda) tools+=(nvcc ${setting[clang]:+clang}) ;;
    *) refuse "--backend is '${setting[backend]}'; give serial, openmp or cuda" ;;
  esac
  locate "${tools[@]}"
}
