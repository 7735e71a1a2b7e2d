# shellcheck shell=bash
# What the checks share. They build most files several times with the same flags, hence ccache.

# shellcheck source=scripts/lib/build.sh
source scripts/lib/build.sh
install_packages ccache
export CMAKE_CXX_COMPILER_LAUNCHER=ccache FLOW3D_WARNINGS_AS_ERRORS=ON
PATH=$PATH:/usr/local/cuda/bin
