# shellcheck shell=bash

# Prints how many compilers may run at once: one per core, as far as memory allows 2 GB for each
# (the largest file in the chain takes 1.2 GB). CMAKE_BUILD_PARALLEL_LEVEL overrides it.
job_count() {
  local kilobytes jobs limit=/sys/fs/cgroup/memory.max
  kilobytes=$(awk '/^MemAvailable/ { print $2 }' /proc/meminfo)
  if [[ -r $limit && $(<$limit) != max ]] && (($(<$limit) / 1024 < kilobytes)); then
    kilobytes=$(($(<$limit) / 1024))
  fi
  jobs=$((kilobytes / 2000000))
  ((jobs <= $(nproc))) || jobs=$(nproc)
  echo "${CMAKE_BUILD_PARALLEL_LEVEL:-$((jobs > 0 ? jobs : 1))}"
}
