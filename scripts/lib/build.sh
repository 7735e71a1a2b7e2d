# shellcheck shell=bash
# What scripts/build, scripts/run and scripts/test share.

root=$(realpath "$(dirname "${BASH_SOURCE[0]}")/../..")
# shellcheck source-path=SCRIPTDIR source=jobs.sh
source "$root/scripts/lib/jobs.sh"
# shellcheck source-path=SCRIPTDIR source=packages.sh
source "$root/scripts/lib/packages.sh"

# Sets `host_config` from a leading `--host-config NAME`, and `arguments` to the rest.
# shellcheck disable=SC2034
take_host_config() {
  host_config=cpu
  arguments=("$@")
  case ${1:-} in
    --host-config) host_config=${2:-} arguments=("${@:3}") ;;
    --host-config=*) host_config=${1#*=} arguments=("${@:2}") ;;
  esac
  if [[ " ${arguments[*]}" == *" --host-config"* ]]; then
    echo "error: give --host-config once, as the first argument" >&2
    return 2
  fi
}

# Installs what is missing, configures build/HOST_CONFIG once, and builds a target in it.
build() { # HOST_CONFIG TARGET
  local file=$root/host-configs/$1.cmake folder=$root/build/$1 packages
  if [[ ! -f $file ]]; then
    echo "error: there is no host-config '$1'; there are:" \
      "$(basename -s .cmake "$root"/host-configs/*.cmake | xargs)" >&2
    return 2
  fi
  mapfile -t packages < <(packages_for "$1")
  install_packages "${packages[@]}"

  # A host-config only fills an empty cache, so a changed one needs a new cache.
  if [[ ! -f $folder/build.ninja ]] || ! cmp -s "$file" "$folder/host-config.cmake"; then
    rm -f "$folder/CMakeCache.txt"
    if ! cmake -C "$file" -S "$root" -B "$folder" -G Ninja; then
      is_debian || list_needs "$1"
      return 1
    fi
    cp "$file" "$folder/host-config.cmake"
  fi
  cmake --build "$folder" --parallel "$(job_count)" --target "$2"
}
