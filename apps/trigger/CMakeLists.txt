find_package(fmt REQUIRED)

# One layer of the trigger, as a library. Private headers are included as "<layer>/<name>.hpp".
function(locus_trigger_library name)
  add_library(locus_${name} ${ARGN})
  locus_export(locus_${name} ${name})
  target_include_directories(locus_${name} PUBLIC
    $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/apps/trigger/include>
    $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/apps/trigger>
    $<INSTALL_INTERFACE:${CMAKE_INSTALL_INCLUDEDIR}>)
  target_compile_features(locus_${name} PUBLIC cxx_std_17)
endfunction()

add_subdirectory(io)
