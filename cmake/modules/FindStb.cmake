# stb is a folder of headers, with no CMake package of its own.

find_path(STB_INCLUDE_DIR stb_easy_font.h PATH_SUFFIXES stb)
include(FindPackageHandleStandardArgs)
find_package_handle_standard_args(Stb REQUIRED_VARS STB_INCLUDE_DIR)
