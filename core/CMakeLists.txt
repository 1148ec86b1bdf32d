add_library(locus_core INTERFACE)
target_link_libraries(locus_core INTERFACE Kokkos::kokkos locus::mpi)
target_compile_features(locus_core INTERFACE cxx_std_17)
locus_export(locus_core core)
