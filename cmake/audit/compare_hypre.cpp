// Run while configuring. Ends with status 2 if hypre's library does not match its headers.

#include <cstdio>

#include "solvers/hypre/compare.hpp"

int main() {
  const std::string mismatch = flow3d::hypre::compare_with_headers();
  std::fputs(mismatch.c_str(), stdout);
  return mismatch.empty() ? 0 : 2;
}
