add_library(locus_algebra INTERFACE)
target_link_libraries(locus_algebra INTERFACE locus::locus Kokkos::kokkoskernels)
locus_export(locus_algebra algebra)
