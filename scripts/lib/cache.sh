# shellcheck shell=bash

# Prints the folder that keeps the pinned chain and conda's environments, outside any checkout.
cache_folder() {
  realpath -m "${FLOW3D_CACHE:-${XDG_CACHE_HOME:-$HOME/.cache}/flow3d}"
}
