find_package(fmt REQUIRED)

# One layer of the trigger, as a library. Private headers are included as "<layer>/<name>.hpp".
function(locus_trigger_library name)
  add_library(locus_${name} ${ARGN})
  locus_export(locus_${name} ${name})
  target_include_directories(locus_${name} PUBLIC
    $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/apps/trigger/include>
    $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/apps/trigger>
    $<INSTALL_INTERFACE:${CMAKE_INSTALL_INCLUDEDIR}>)
  target_link_libraries(locus_${name} PUBLIC locus::app)
endfunction()

add_subdirectory(io)

find_package(tomlplusplus REQUIRED)
find_package(nlohmann_json REQUIRED)

# Exact ties must stay exact, so no compiler may fuse a multiplication with an addition.
set(exact_arithmetic -ffp-contract=off -fno-fast-math)

locus_trigger_library(trigger_host
  menu/branches.cpp menu/checker.cpp menu/definition.cpp menu/fields.cpp menu/functions.cpp
  menu/generators.cpp menu/graph.cpp menu/lexer.cpp menu/menu.cpp menu/names.cpp menu/scaler.cpp
  menu/selection.cpp menu/source.cpp menu/suggest.cpp menu/syntax.cpp menu/values.cpp
  plan/dataflow.cpp plan/lowering.cpp plan/program.cpp plan/registers.cpp plan/rows.cpp plan/tables.cpp
  report/json.cpp report/table.cpp)
locus_host_target(locus_trigger_host)
target_include_directories(locus_trigger_host PUBLIC $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/core/include>)
target_compile_options(locus_trigger_host PRIVATE ${exact_arithmetic})
locus_link_hidden(locus_trigger_host fmt::fmt tomlplusplus::tomlplusplus nlohmann_json::nlohmann_json)

locus_trigger_library(trigger
  engine/backend.cpp engine/batch_queue.cpp engine/chunks.cpp engine/run.cpp engine/selector.cpp
  engine/selector_ring.cpp)
locus_own_target(locus_trigger)
target_link_libraries(locus_trigger PUBLIC locus::trigger_host locus::trigger_io locus::locus)
# A register holds ints at one time and floats at another. The rest lets loops be vectorised.
target_compile_options(locus_trigger PRIVATE
  ${exact_arithmetic} -fno-strict-aliasing -fno-math-errno -fno-trapping-math
  $<$<NOT:$<BOOL:${Kokkos_ENABLE_HIP}>>:-fopenmp-simd>)
if(Kokkos_ENABLE_CUDA AND Kokkos_CXX_COMPILER_ID STREQUAL NVIDIA)
  target_compile_options(locus_trigger PRIVATE --fmad=false)
endif()
if(NOT Kokkos_ENABLE_CUDA AND NOT Kokkos_ENABLE_HIP)
  find_path(SLEEF_INCLUDE_DIR sleef.h REQUIRED)
  find_library(SLEEF_LIBRARY sleef REQUIRED)
  target_sources(locus_trigger PRIVATE engine/vector_math.cpp)
  # Its loops say where to vectorise. -O3 also tries the others, and makes some ten times slower.
  set_source_files_properties(engine/selector.cpp PROPERTIES COMPILE_OPTIONS $<$<CONFIG:Release>:-O2>)
  set_source_files_properties(engine/vector_math.cpp PROPERTIES COMPILE_OPTIONS -Wno-psabi)
  target_include_directories(locus_trigger SYSTEM PRIVATE ${SLEEF_INCLUDE_DIR})
  target_link_libraries(locus_trigger PRIVATE ${SLEEF_LIBRARY})
endif()

# Code that uses the trigger through headers free of Kokkos, and so needs no GPU compiler.
function(locus_trigger_client name)
  add_library(${name} OBJECT ${ARGN})
  locus_host_target(${name})
  target_link_libraries(${name} PRIVATE locus::trigger_host)
endfunction()

find_package(CLI11 REQUIRED)
locus_trigger_client(locus_trigger_cli
  cli/describe.cpp cli/generate.cpp cli/main.cpp cli/menu_commands.cpp)
target_link_libraries(locus_trigger_cli PRIVATE CLI11::CLI11 fmt::fmt)
target_compile_definitions(locus_trigger_cli PRIVATE LOCUS_VERSION="${PROJECT_VERSION}")
add_executable(locus-trigger $<TARGET_OBJECTS:locus_trigger_cli>)
target_link_libraries(locus-trigger PRIVATE locus::trigger fmt::fmt)

install(TARGETS locus-trigger)
install(DIRECTORY include/ TYPE INCLUDE)
install(DIRECTORY menus DESTINATION ${CMAKE_INSTALL_DATADIR}/locus)
