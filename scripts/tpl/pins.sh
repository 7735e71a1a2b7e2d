# shellcheck shell=bash disable=SC2034
# The pinned source archives: the newest releases that Debian's stable archives hold, so that they
# can be had wherever a Debian mirror can. Debian's files are upstream's, byte for byte.

debian_suite=trixie
tested_cuda=(12.9 13.0 13.2)

declare -A archive_version=(
  [trilinos]=13.2.0
  [hypre]=2.32.0
)
declare -A archive_url=(
  [trilinos]=https://github.com/trilinos/Trilinos/archive/trilinos-release-13-2-0.tar.gz
  [hypre]=https://github.com/hypre-space/hypre/archive/v2.32.0.tar.gz
)
declare -A archive_sha256=(
  [trilinos]=0ddb47784ba7b8a6b9a07a4822b33be508feb4ccd54301b2a5d10c9e54524b90
  [hypre]=2277b6f01de4a7d0b01cfe12615255d9640eaa02268565a7ce1a769beab25fa1
)

# Each package is one folder of an archive. Trilinos 13.2.0 holds Kokkos and Kokkos Kernels 3.4.01.
declare -A package_archive=(
  [kokkos]=trilinos
  [kokkos-kernels]=trilinos
  [hypre]=hypre
)
declare -A package_folder=(
  [kokkos]=Trilinos-trilinos-release-13-2-0/packages/kokkos
  [kokkos-kernels]=Trilinos-trilinos-release-13-2-0/packages/kokkos-kernels
  [hypre]=hypre-2.32.0/src
)
