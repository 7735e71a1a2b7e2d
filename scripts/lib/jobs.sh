# shellcheck shell=bash

# Prints the bytes of memory available, and each limit that a container or a batch system has set on
# this process's control group or on one above it.
memory_limits() {
  local controller group file
  awk '/^MemAvailable/ { printf "%.0f\n", $2 * 1024 }' /proc/meminfo
  while IFS=: read -r _ controller group; do
    [[ -z $controller || $controller == memory ]] || continue
    while true; do
      for file in "/sys/fs/cgroup/$controller$group"/memory.{max,limit_in_bytes}; do
        grep -sx '[0-9]*' "$file" || true
      done
      [[ -n $group ]] || break
      group=${group%/*}
    done
  done </proc/self/cgroup
}

# Prints how many compilers may run at once: one per core, as far as memory allows 2 GB for each
# (the largest file in the chain takes 1.2 GB). CMAKE_BUILD_PARALLEL_LEVEL overrides it.
job_count() {
  local jobs cores
  cores=$(OMP_NUM_THREADS="" OMP_THREAD_LIMIT="" nproc) # These would cap its answer.
  jobs=$(($(memory_limits | sort -n | sed -n 1p) / 2000000000))
  ((jobs <= cores)) || jobs=$cores
  echo "${CMAKE_BUILD_PARALLEL_LEVEL:-$((jobs > 0 ? jobs : 1))}"
}
