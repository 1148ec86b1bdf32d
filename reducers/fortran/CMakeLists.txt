enable_language(Fortran)

# A module file suits one compiler only, so the source is installed beside it.
set(module_folder ${CMAKE_INSTALL_INCLUDEDIR}/locus/fortran)
add_library(locus_fortran STATIC locus.f90)
set_target_properties(locus_fortran PROPERTIES Fortran_MODULE_DIRECTORY modules)
target_include_directories(locus_fortran INTERFACE
  $<BUILD_INTERFACE:${CMAKE_CURRENT_BINARY_DIR}/modules> $<INSTALL_INTERFACE:${module_folder}>)
target_link_libraries(locus_fortran PUBLIC locus::c)
target_compile_options(locus_fortran PRIVATE
  $<$<Fortran_COMPILER_ID:GNU>:-std=f2018 -Wall $<$<BOOL:${LOCUS_WARNINGS_AS_ERRORS}>:-Werror>>)
locus_export(locus_fortran fortran EXPORT locusCTargets)
install(FILES locus.f90 ${CMAKE_CURRENT_BINARY_DIR}/modules/locus.mod DESTINATION ${module_folder})
