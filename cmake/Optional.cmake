# The parts of the library that are built when what they need is found.

find_package(KokkosKernels QUIET)
if(KokkosKernels_FOUND)
  add_subdirectory(reducers/algebra)
else()
  message(STATUS "locus: no Kokkos Kernels, so no locus::algebra")
endif()
