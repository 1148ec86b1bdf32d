# What the programs share: files, errors and progress.
find_package(fmt REQUIRED)

add_library(locus_app input_file.cpp output_file.cpp progress.cpp remove_on_signal.cpp)
locus_export(locus_app app)
locus_host_target(locus_app)
target_include_directories(locus_app PRIVATE include)
target_compile_features(locus_app PUBLIC cxx_std_17)
locus_link_hidden(locus_app fmt::fmt)
