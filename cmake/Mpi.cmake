# MPI, and tests that run on several ranks.

set(MPI_CXX_SKIP_MPICXX ON)
locus_find_optional(MPI MPI COMPONENTS CXX)
set(MPI_CXX_FOUND ${MPI_FOUND})
set(locus_HAS_MPI "${MPI_FOUND}" CACHE INTERNAL "For a project that adds locus as a subdirectory")

# For code that includes <locus/communicator.hpp>. It needs no Kokkos, and is empty without MPI.
add_library(locus_mpi INTERFACE)
locus_export(locus_mpi mpi)
if(MPI_CXX_FOUND)
  message(STATUS "locus: MPI ${MPI_CXX_VERSION}")
  target_link_libraries(locus_mpi INTERFACE MPI::MPI_CXX)
  target_compile_definitions(locus_mpi INTERFACE LOCUS_HAS_MPI)
else()
  message(STATUS "locus: no MPI, so a lattice stays in one process")
endif()

# Lets Open MPI run in a container, and with more ranks than cores. Other MPIs ignore it.
set(LOCUS_MPI_TEST_ENVIRONMENT OMP_PROC_BIND=false OMPI_ALLOW_RUN_AS_ROOT=1 OMPI_ALLOW_RUN_AS_ROOT_CONFIRM=1
  OMPI_MCA_rmaps_base_oversubscribe=1 PRTE_MCA_rmaps_default_mapping_policy=:oversubscribe
  OMPI_MCA_hwloc_base_binding_policy=none OMPI_MCA_mpi_yield_when_idle=1 OMP_WAIT_POLICY=passive
  LSAN_OPTIONS=detect_leaks=0)  # Open MPI leaks, in plug-ins that it unloads before they can be named.

# Sets `variable` to what starts a program on `ranks` ranks: nothing, without MPI.
function(locus_launcher variable ranks)
  set(${variable} "" PARENT_SCOPE)
  if(MPI_CXX_FOUND)
    set(${variable} ${MPIEXEC_EXECUTABLE} ${MPIEXEC_NUMPROC_FLAG} ${ranks} ${MPIEXEC_PREFLAGS} PARENT_SCOPE)
  endif()
endfunction()

# locus_add_rank_tests(NAME TARGET [ARGUMENT...])
# Runs a program as NAME.ranks1 with two threads and, with MPI, as NAME.ranks2 and NAME.ranks3 with one each.
function(locus_add_rank_tests name target)
  foreach(ranks 1 2 3)
    if(ranks EQUAL 1)
      set(threads 2)
    elseif(MPI_CXX_FOUND)
      set(threads 1)
    else()
      break()
    endif()
    locus_launcher(launcher ${ranks})
    add_test(NAME ${name}.ranks${ranks} COMMAND ${launcher} $<TARGET_FILE:${target}> ${ARGN}
      WORKING_DIRECTORY ${PROJECT_SOURCE_DIR})
    set_tests_properties(${name}.ranks${ranks} PROPERTIES PROCESSORS 2 TIMEOUT 300
      ENVIRONMENT "OMP_NUM_THREADS=${threads};${LOCUS_MPI_TEST_ENVIRONMENT}")
  endforeach()
endfunction()
