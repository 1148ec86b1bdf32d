# A user's C and Fortran programs, built against an installed locus. No C++ compiler is enabled.
cmake_minimum_required(VERSION 3.21)
project(locus_plain_consumer C)

find_package(locus 0.1 REQUIRED COMPONENTS c OPTIONAL_COMPONENTS fortran)
find_package(PkgConfig REQUIRED)
pkg_check_modules(locus_pc REQUIRED IMPORTED_TARGET locus)

add_executable(from_c lattice.c)
target_link_libraries(from_c PRIVATE locus::c)
add_executable(from_pkg_config lattice.c)
target_link_libraries(from_pkg_config PRIVATE PkgConfig::locus_pc)
set_target_properties(from_c from_pkg_config PROPERTIES C_STANDARD 99 C_EXTENSIONS OFF
  COMPILE_OPTIONS "-Wall;-Wextra;-Wpedantic;-Werror")

if(locus_fortran_FOUND)
  enable_language(Fortran)
  add_executable(from_fortran lattice.F90)
  target_link_libraries(from_fortran PRIVATE locus::fortran)
endif()

if(locus_HAS_MPI)
  find_package(MPI REQUIRED)
  add_compile_definitions(WITH_MPI)
  target_link_libraries(from_c PRIVATE MPI::MPI_C)
  target_link_libraries(from_pkg_config PRIVATE MPI::MPI_C)
  if(locus_fortran_FOUND)
    target_link_libraries(from_fortran PRIVATE MPI::MPI_Fortran)
  endif()
endif()
