# hypre 2's package asks for this module, which CMake has retired, but uses only CUDAToolkit's targets.
set(CUDA_FOUND TRUE)
