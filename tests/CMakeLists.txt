find_package(GTest REQUIRED)

add_library(locus_test_main STATIC main.cpp)
target_link_libraries(locus_test_main PUBLIC GTest::gmock PRIVATE locus::core)
locus_own_target(locus_test_main)

# locus_add_test(NAME [HOST | RANKS] SOURCES file... [LIBRARIES target...])
# A GoogleTest program. A HOST one includes no Kokkos and runs once; the others start Kokkos and run
# with one and with two threads or, with RANKS, on one, two and three ranks (see ranks.hpp).
function(locus_add_test name)
  cmake_parse_arguments(test "HOST;RANKS" "" "SOURCES;LIBRARIES" ${ARGN})
  add_executable(${name} ${test_SOURCES})
  target_include_directories(${name} PRIVATE ${PROJECT_SOURCE_DIR}/tests)
  target_link_libraries(${name} PRIVATE ${test_LIBRARIES})
  if(test_HOST)
    locus_host_target(${name})
    target_link_libraries(${name} PRIVATE GTest::gmock_main)
    add_test(NAME ${name} COMMAND ${name} WORKING_DIRECTORY ${PROJECT_SOURCE_DIR})
    return()
  endif()
  locus_own_target(${name})
  target_link_libraries(${name} PRIVATE locus_test_main)
  if(test_RANKS)
    locus_add_rank_tests(${name} ${name})
    return()
  endif()
  foreach(threads 1 2)
    add_test(NAME ${name}.threads${threads} COMMAND ${name} WORKING_DIRECTORY ${PROJECT_SOURCE_DIR})
    set_tests_properties(${name}.threads${threads} PROPERTIES
      ENVIRONMENT "OMP_NUM_THREADS=${threads};OMP_PROC_BIND=false" PROCESSORS ${threads})
  endforeach()
endfunction()

add_subdirectory(core)
add_subdirectory(reducers)
add_subdirectory(fields)
add_subdirectory(docs)
if(LOCUS_BUILD_LATTICE)
  add_subdirectory(lattice)
endif()
if(LOCUS_BUILD_TRIGGER)
  add_subdirectory(trigger)
endif()

if(LOCUS_BUILD_TRIGGER)
  locus_launcher(launcher 2)
  add_test(NAME test_install COMMAND ${CMAKE_COMMAND} -DBUILD=${PROJECT_BINARY_DIR} -DCOMPILER=${CMAKE_CXX_COMPILER}
    -DFLAGS=${CMAKE_CXX_FLAGS} -DDATADIR=${CMAKE_INSTALL_DATADIR} "-DLAUNCHER=${launcher}"
    "-DPLAIN=$<$<TARGET_EXISTS:locus::c>:c>$<$<TARGET_EXISTS:locus::fortran>:;fortran>"
    -P ${CMAKE_CURRENT_SOURCE_DIR}/consumer/test_install.cmake)
  set_tests_properties(test_install PROPERTIES ENVIRONMENT "OMP_NUM_THREADS=1;${LOCUS_MPI_TEST_ENVIRONMENT}")
endif()
