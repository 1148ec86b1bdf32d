cmake_minimum_required(VERSION 3.21)
project(locus VERSION 0.1.0 DESCRIPTION "Where a field is extreme, and which events to keep" LANGUAGES CXX)

option(LOCUS_BUILD_TRIGGER "Build locus::trigger and locus-trigger" ${PROJECT_IS_TOP_LEVEL})
option(LOCUS_BUILD_TESTS "Build the tests and the examples" OFF)
option(LOCUS_BUILD_BENCHMARKS "Build the benchmarks" OFF)
option(LOCUS_NATIVE "Build locus's own programs for the processor at hand" OFF)
option(LOCUS_WARNINGS_AS_ERRORS "Fail on compiler warnings" OFF)

if(PROJECT_IS_TOP_LEVEL)
  if(NOT CMAKE_BUILD_TYPE AND NOT CMAKE_CONFIGURATION_TYPES)
    set(CMAKE_BUILD_TYPE Release CACHE STRING "Build type" FORCE)
  endif()
  set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)
endif()
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)

# Kokkos 3 matches only its own major version, so ask for none and check afterwards.
find_package(Kokkos REQUIRED)
if(Kokkos_VERSION VERSION_LESS 3.4)
  message(FATAL_ERROR "locus needs Kokkos 3.4 or later, but ${Kokkos_DIR} holds ${Kokkos_VERSION}")
endif()
message(STATUS "locus: Kokkos ${Kokkos_VERSION} (${Kokkos_DEVICES})")

include(GNUInstallDirs)
include(cmake/Targets.cmake)

if(LOCUS_BUILD_TESTS)
  enable_testing()
endif()

add_subdirectory(core)
add_subdirectory(reducers)
add_subdirectory(apps)
if(LOCUS_BUILD_TESTS)
  add_subdirectory(tests)
endif()
include(cmake/Package.cmake)
