# A user's C and Fortran programs, on an installed locus or, given LOCUS_SOURCE, on its source. The project
# enables no C++ compiler.
cmake_minimum_required(VERSION 3.21)
project(locus_plain_consumer C)

option(WITH_FORTRAN "Also build the Fortran program" OFF)
if(WITH_FORTRAN)
  enable_language(Fortran)
endif()

if(LOCUS_SOURCE)
  set(LOCUS_BUILD_C ON)
  add_subdirectory(${LOCUS_SOURCE} locus EXCLUDE_FROM_ALL)
else()
  find_package(locus 0.1 REQUIRED COMPONENTS c)
  find_package(PkgConfig)
endif()

option(WITH_MPI "Build the programs for two ranks" "${locus_HAS_MPI}")
if(WITH_MPI)
  find_package(MPI REQUIRED COMPONENTS C OPTIONAL_COMPONENTS Fortran)
endif()

set(CMAKE_C_STANDARD 99)
set(CMAKE_C_EXTENSIONS OFF)
add_compile_options("$<$<COMPILE_LANGUAGE:C>:-Wall;-Wextra;-Wpedantic;-Werror>")

function(add_program name source library mpi)
  add_executable(${name} ${source})
  target_link_libraries(${name} PRIVATE ${library})
  if(WITH_MPI)
    target_compile_definitions(${name} PRIVATE WITH_MPI)
    target_link_libraries(${name} PRIVATE ${mpi})
  endif()
endfunction()

# Builds from_<language> on locus's target and, if locus is installed, from_<language>_by_pkg_config.
function(add_programs language source package mpi)
  add_program(from_${language} ${source} locus::${language} ${mpi})
  if(PkgConfig_FOUND)
    pkg_check_modules(${language} REQUIRED IMPORTED_TARGET ${package})
    add_program(from_${language}_by_pkg_config ${source} PkgConfig::${language} ${mpi})
  endif()
endfunction()

add_programs(c lattice.c locus MPI::MPI_C)
if(WITH_FORTRAN)
  add_programs(fortran lattice.F90 locus-fortran MPI::MPI_Fortran)
endif()
