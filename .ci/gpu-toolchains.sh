# shellcheck shell=bash
# Compilers and Kokkos builds for CUDA and HIP, on a machine that has neither kind of card.
# Each function leaves in `cmake_options` what a project on that Kokkos must be configured with.

set_up_cuda() {
  cached cuda conda_environment cuda-nvcc-impl=12.9 cuda-cudart-dev=12.9 cuda-driver-dev_linux-64=12.9
  local cuda=$LOCUS_CACHE/cuda
  export PATH=$cuda/bin:$PATH CUDA_ROOT=$cuda
  cached kokkos-source unpack_kokkos_source
  # Kokkos 3.4's half type predates CUDA 12; defining its include guard leaves it out.
  cmake_options=(-DCMAKE_CXX_COMPILER="$LOCUS_CACHE/kokkos-source/bin/nvcc_wrapper"
    -DCMAKE_CXX_FLAGS="-arch=sm_80 -DKOKKOS_CUDA_HALF_HPP_"
    -DCMAKE_LIBRARY_PATH="$cuda/targets/x86_64-linux/lib/stubs")
  cached kokkos-cuda build_kokkos "${cmake_options[@]}" \
    -DKokkos_ENABLE_CUDA=ON -DKokkos_ENABLE_CUDA_LAMBDA=ON -DKokkos_ARCH_AMPERE80=ON
  cmake_options+=(-DKokkos_ROOT="$LOCUS_CACHE/kokkos-cuda")
  cached kokkos-kernels-cuda build_kokkos_kernels "${cmake_options[@]}"
  cmake_options+=(-DKokkosKernels_ROOT="$LOCUS_CACHE/kokkos-kernels-cuda")
}

HIP_PACKAGES=(hipcc libamdhip64-dev rocm-device-libs)

set_up_hip() {
  install_system_packages "${HIP_PACKAGES[@]}"
  # Without an architecture hipcc looks for a card.
  cmake_options=(-DCMAKE_CXX_COMPILER=hipcc -DCMAKE_CXX_FLAGS=--offload-arch=gfx908)
  cached kokkos-hip build_kokkos "${cmake_options[@]}" -DKokkos_ENABLE_HIP=ON -DKokkos_ARCH_VEGA908=ON
  cmake_options+=(-DKokkos_ROOT="$LOCUS_CACHE/kokkos-hip")
  cached kokkos-kernels-hip build_kokkos_kernels "${cmake_options[@]}"
  cmake_options+=(-DKokkosKernels_ROOT="$LOCUS_CACHE/kokkos-kernels-hip")
}
