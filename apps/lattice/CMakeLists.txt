find_package(CLI11 REQUIRED)
find_package(fmt REQUIRED)
find_package(nlohmann_json REQUIRED)
find_path(LIBDEFLATE_INCLUDE_DIR libdeflate.h REQUIRED)
find_library(LIBDEFLATE_LIBRARY deflate REQUIRED)
find_path(STB_INCLUDE_DIR stb_easy_font.h PATH_SUFFIXES stb REQUIRED)
find_library(STB_LIBRARY stb REQUIRED)

# Formats, reports and commands: all that includes no Kokkos. Headers are included as "<layer>/<name>.hpp".
add_library(locus_gauge_host STATIC
  cli/check.cpp cli/generate.cpp
  formats/binary_headers.cpp formats/checksums.cpp formats/header.cpp formats/lime.cpp formats/nersc.cpp
  generate/made_up_field.cpp
  report/canvas.cpp report/ensemble.cpp report/json.cpp report/picture.cpp report/table.cpp report/verdict.cpp)
locus_host_target(locus_gauge_host)
target_compile_features(locus_gauge_host PRIVATE cxx_std_20)
target_include_directories(locus_gauge_host PUBLIC . ${PROJECT_SOURCE_DIR}/core/include ${PROJECT_SOURCE_DIR}/reducers/include)
target_include_directories(locus_gauge_host SYSTEM PRIVATE ${LIBDEFLATE_INCLUDE_DIR} ${STB_INCLUDE_DIR})
target_link_libraries(locus_gauge_host PUBLIC locus::app locus::mpi
  PRIVATE fmt::fmt nlohmann_json::nlohmann_json ${LIBDEFLATE_LIBRARY} ${STB_LIBRARY})
# Only two of these files see every link; the rest need only compile quickly.
target_compile_options(locus_gauge_host PRIVATE -O1)
set_source_files_properties(formats/checksums.cpp generate/made_up_field.cpp PROPERTIES COMPILE_OPTIONS -O3)

add_library(locus_gauge OBJECT engine/gauge_field.cpp)
locus_own_target(locus_gauge)
target_link_libraries(locus_gauge PUBLIC locus_gauge_host locus::locus)
# Fused multiply-adds double the speed, and give a CPU the bits of a GPU.
target_compile_options(locus_gauge PRIVATE -fno-fast-math -ffp-contract=fast)

add_library(locus_gauge_cli OBJECT cli/main.cpp)
locus_host_target(locus_gauge_cli)
target_link_libraries(locus_gauge_cli PRIVATE locus_gauge_host locus_program_headers CLI11::CLI11)
target_compile_definitions(locus_gauge_cli PRIVATE LOCUS_VERSION="${PROJECT_VERSION}")
target_compile_options(locus_gauge_cli PRIVATE -O0)

add_executable(locus-lattice $<TARGET_OBJECTS:locus_gauge_cli>)
target_link_libraries(locus-lattice PRIVATE locus_gauge locus_program)
install(TARGETS locus-lattice)
