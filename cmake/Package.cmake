# What find_package(locus) reads.

include(CMakePackageConfigHelpers)
set(package_dir ${CMAKE_INSTALL_LIBDIR}/cmake/locus)

configure_package_config_file(cmake/locusConfig.cmake.in locusConfig.cmake INSTALL_DESTINATION ${package_dir})
write_basic_package_version_file(locusConfigVersion.cmake COMPATIBILITY SameMajorVersion)

install(EXPORT locusTargets NAMESPACE locus:: DESTINATION ${package_dir})
install(FILES ${PROJECT_BINARY_DIR}/locusConfig.cmake ${PROJECT_BINARY_DIR}/locusConfigVersion.cmake
  DESTINATION ${package_dir})
install(FILES LICENSE TYPE DOC)
