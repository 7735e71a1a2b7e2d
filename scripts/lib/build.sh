# shellcheck shell=bash
# What scripts/build, scripts/run and scripts/test share.

root=$(realpath "$(dirname "${BASH_SOURCE[0]}")/../..")
# shellcheck source-path=SCRIPTDIR source=cache.sh
source "$root/scripts/lib/cache.sh"
# shellcheck source-path=SCRIPTDIR source=jobs.sh
source "$root/scripts/lib/jobs.sh"
# shellcheck source-path=SCRIPTDIR source=packages.sh
source "$root/scripts/lib/packages.sh"

# Sets `host_config` from a leading `--host-config NAME`, `with_vtk` from a `--with-vtk` anywhere,
# and `arguments` to the rest.
# shellcheck disable=SC2034
take_options() {
  local argument
  host_config=cpu with_vtk=false arguments=()
  for argument in "$@"; do
    if [[ $argument == --with-vtk ]]; then with_vtk=true; else arguments+=("$argument"); fi
  done
  case ${arguments[0]:-} in
    --host-config) host_config=${arguments[1]:-} arguments=("${arguments[@]:2}") ;;
    --host-config=*) host_config=${arguments[0]#*=} arguments=("${arguments[@]:1}") ;;
  esac
  if [[ " ${arguments[*]}" == *" --host-config"* ]]; then
    echo "error: give --host-config once, as the first argument" >&2
    return 2
  fi
}

# Installs what is missing, configures build/HOST_CONFIG once, and builds a target in it.
build() { # HOST_CONFIG TARGET
  local file=$root/host-configs/$1.cmake folder=$root/build/$1 settings
  if [[ ! -f $file ]]; then
    echo "error: there is no host-config '$1'; there are:" \
      "$(basename -s .cmake "$root"/host-configs/*.cmake | xargs)" >&2
    return 2
  fi
  local has_vtk=(grep -qsx 'FLOW3D_ENABLE_VTK:BOOL=ON' "$folder/CMakeCache.txt")
  if "${has_vtk[@]}"; then with_vtk=true; fi
  provide_packages "$1"

  # A host-config only fills an empty cache, and a cache keeps the packages that it has found.
  settings=$(cat "$file" && echo "# $environment ${cmake_options[*]}")
  if [[ ! -f $folder/build.ninja || $settings != "$(cat "$folder/host-config.cmake" 2>&1)" ]]; then
    rm -rf "$folder"/{CMakeCache.txt,CMakeFiles,host-config.cmake}
    if ! cmake -C "$file" -S "$root" -B "$folder" -G Ninja "${cmake_options[@]}"; then
      [[ $origin != none ]] || list_needs "$1"
      return 1
    fi
    echo "$settings" >"$folder/host-config.cmake"
  fi
  if ${with_vtk:-false} && ! "${has_vtk[@]}"; then
    if ! cmake -DFLOW3D_ENABLE_VTK=ON "$folder"; then
      echo "error: --with-vtk needs VTK 9 and METIS 5 (Debian: ${apt_vtk_packages[*]})" >&2
      cmake -DFLOW3D_ENABLE_VTK=OFF "$folder" >/dev/null
      return 1
    fi
  fi
  cmake --build "$folder" --parallel "$(job_count)" --target "$2"
}
