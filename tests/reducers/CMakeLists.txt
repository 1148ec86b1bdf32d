add_library(search_reference STATIC reference.cpp)
target_include_directories(search_reference PRIVATE ${PROJECT_SOURCE_DIR}/tests ${PROJECT_SOURCE_DIR}/core/include
  ${PROJECT_SOURCE_DIR}/reducers/include)
locus_host_target(search_reference)

locus_add_test(reductions_test SOURCES reducers_test.cpp minloc_test.cpp field_test.cpp segmented_test.cpp top_k_test.cpp
  LIBRARIES locus::locus search_reference)
locus_add_test(arrays_test SOURCES arrays_test.cpp LIBRARIES locus::locus)
locus_optimise_lightly(arrays_test arrays_test.cpp)
locus_add_test(sums_test SOURCES sums_test.cpp LIBRARIES locus::locus)

if(NOT Kokkos_ENABLE_CUDA AND NOT Kokkos_ENABLE_HIP)
  locus_add_test(fast_math_test SOURCES fast_math_test.cpp fast_math_sums_test.cpp
    LIBRARIES locus::locus search_reference)
  target_compile_options(fast_math_test PRIVATE -O2 -ffast-math
    $<$<STREQUAL:${CMAKE_SYSTEM_PROCESSOR},x86_64>:-march=x86-64>)

  # Each public header compiles alone.
  file(GLOB headers CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/core/include/locus/*.hpp
    ${PROJECT_SOURCE_DIR}/reducers/include/locus/*.hpp)
  add_library(headers_compile_alone OBJECT)
  foreach(header IN LISTS headers)
    cmake_path(GET header STEM name)
    file(CONFIGURE OUTPUT alone/${name}.cpp CONTENT "#include <locus/${name}.hpp>\n")
    target_sources(headers_compile_alone PRIVATE ${CMAKE_CURRENT_BINARY_DIR}/alone/${name}.cpp)
  endforeach()
  target_link_libraries(headers_compile_alone PRIVATE locus::locus)
  target_compile_options(headers_compile_alone PRIVATE -O0)
  set_target_properties(headers_compile_alone PROPERTIES EXPORT_COMPILE_COMMANDS OFF)
  locus_own_target(headers_compile_alone)
endif()
