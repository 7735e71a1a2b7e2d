# shellcheck shell=bash disable=SC2154
# Turns the one architecture setting into compiler flags, and checks that the compilers can do it.

# Sets `gpu` (120, 90a) and `code` (real, virtual or both) from the setting.
read_architecture() {
  local wanted=${setting[arch]}
  if [[ ! $wanted =~ ^([1-9][0-9]{1,2}[af]?)(-(real|virtual))?$ ]]; then
    case $wanted in
      *[\;,\ ]*) refuse "the architecture '$wanted' is a list, and Kokkos takes one. Give the" \
        "oldest card's; its PTX serves the newer ones" ;;
      *) refuse "the architecture '$wanted' is not a compute capability without its dot, such as" \
        "90, 120, 90a or 120-real. On the machine with the card, flow3d-doctor prints it" ;;
    esac
  fi
  gpu=${BASH_REMATCH[1]} code=${BASH_REMATCH[3]:-both}
}

# nvcc says where its headers and libraries are. In conda's layout, that is not above its own folder.
toolkit_folder() {
  local top
  top=$("${setting[nvcc]}" --dryrun -c -x cu /dev/null 2>&1 | sed -n 's/^#\$ TOP=//p') || true
  realpath "${top:-$(dirname "$(realpath "${setting[nvcc]}")")/..}"
}

# Sets `toolkit`, `nvcc_flags`, `clang_flags`, and `clang_host_flags`.
# shellcheck disable=SC2034
choose_flags() {
  toolkit=$(toolkit_folder)
  # Kokkos' nvcc_wrapper takes a single flag. This first one gives machine code and PTX.
  case $code in
    both) nvcc_flags=("-arch=sm_$gpu") ;;
    real) nvcc_flags=("-gencode=arch=compute_$gpu,code=sm_$gpu") ;;
    virtual) nvcc_flags=("-arch=compute_$gpu") ;;
  esac

  # Clang must use the host compiler's C and C++ libraries, not those that conda-forge's brings.
  clang_host_flags=(--no-default-config --sysroot=/
    "--gcc-install-dir=$(dirname "$("${setting[cxx]}" -print-libgcc-file-name)")")
  clang_flags=("--cuda-gpu-arch=sm_$gpu" "--cuda-path=$toolkit" -Wno-unknown-cuda-version)
  if [[ $code == both ]]; then
    clang_flags+=(--cuda-include-ptx=all)
  else
    clang_flags+=(--no-cuda-include-ptx=all)
  fi
}

cuda_version() {
  "${setting[nvcc]}" --version | sed -n 's/.*release \([0-9.]*\),.*/\1/p'
}

# Only for the message: nvcc alone decides what can be built, so a new card needs no entry here.
cuda_for() { # GPU
  case $1 in
    35 | 37) echo "CUDA 11.8 or older" ;;
    50 | 52 | 53 | 60 | 61 | 62 | 70 | 72) echo "CUDA 12.9 or older" ;;
    80) echo "CUDA 11.0 or later" ;;
    86) echo "CUDA 11.1 or later" ;;
    87) echo "CUDA 11.4 or later" ;;
    89 | 90) echo "CUDA 11.8 or later" ;;
    90a) echo "CUDA 12.0 or later" ;;
    100 | 100a | 120 | 120a) echo "CUDA 12.8 or later" ;;
    101 | 101[af]) echo "CUDA 12.9; CUDA 13 calls it 110" ;;
    100f | 120f | 103 | 103[af] | 121 | 121[af]) echo "CUDA 12.9 or later" ;;
    88 | 110 | 110[af]) echo "CUDA 13.0 or later" ;;
    *) echo "a later CUDA than 13.0, if there is such a card. Give the card's compute capability" \
      "(120 for an RTX 5070, 100 for a B200), not the CUDA version" ;;
  esac
}

check_architecture() {
  local answer
  answer=$("${setting[nvcc]}" --dryrun -ccbin "${setting[cxx]}" "-arch=sm_$gpu" -c -x cu /dev/null \
    2>&1) || true
  [[ $answer =~ Unsupported\ gpu\ architecture|not\ defined\ for\ option ]] || return 0
  refuse "sm_$gpu needs $(cuda_for "$gpu"). ${setting[nvcc]} is CUDA $(cuda_version), which has:" \
    "$("${setting[nvcc]}" --list-gpu-code | sort -V | xargs). Put the right nvcc first on PATH"
}

check_combination() {
  if [[ -n ${setting[clang]} && $code == virtual ]]; then
    refuse "Clang cannot embed PTX without machine code; give the architecture $gpu, or use nvcc"
  fi
}

# Prints the compiler's complaints about one small kernel, and fails if it did not compile.
try_kernel() { # COMPILER FLAG...
  local folder status=0
  folder=$(mktemp -d)
  printf '%s\n' '#include <cmath>' '#include <vector>' \
    '__global__ void root(double* x) { *x = std::sqrt(*x); }' >"$folder/kernel.cu"
  "$@" -std=c++17 -c "$folder/kernel.cu" -o "$folder/kernel.o" 2>&1 || status=$?
  rm -r "$folder"
  return $status
}

first_error() { # OUTPUT
  grep -m1 -iE 'error|fatal' <<<"$1" || tail -n 1 <<<"$1"
}

check_nvcc() {
  local said host cuda
  said=$(try_kernel "${setting[nvcc]}" -ccbin "${setting[cxx]}" "${nvcc_flags[@]}") && return 0
  host="${setting[cxx]} ($("${setting[cxx]}" --version | sed -n 1p))"
  cuda="CUDA $(cuda_version) (${setting[nvcc]})"
  if [[ $said =~ unsupported\ (GNU|clang)\ version!\ ([^!]*[a-z0-9])[!.]\  ]]; then
    refuse "the host compiler $host is too new for $cuda: ${BASH_REMATCH[2]%%. *}." \
      "Set CC and CXX to an older compiler, or use a newer CUDA"
  elif [[ $said =~ (cospi|sinpi|rsqrt) ]]; then
    refuse "$(getconf GNU_LIBC_VERSION) declares ${BASH_REMATCH[1]} otherwise than $cuda does," \
      "whichever compiler is used. Use a newer CUDA"
  fi
  refuse "$cuda cannot compile a small kernel with $host and $(getconf GNU_LIBC_VERSION):" \
    "$(first_error "$said")"
}

check_clang() {
  local said
  said=$(try_kernel "${setting[clang]}" "${clang_host_flags[@]}" "${clang_flags[@]}") ||
    refuse "${setting[clang]} (Clang $("${setting[clang]}" -dumpversion)) cannot compile a small" \
      "kernel for sm_$gpu with CUDA $(cuda_version): $(first_error "$said"). Put a newer Clang" \
      "first on PATH, such as conda-forge's clangxx"
}

# Takes a few seconds, and refuses what would otherwise fail deep in a build.
check_cuda() {
  check_architecture
  check_combination
  check_nvcc
  [[ -z ${setting[clang]} ]] || check_clang
}
