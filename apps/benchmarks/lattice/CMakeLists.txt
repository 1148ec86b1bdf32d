add_executable(locus-lattice-bench main.cpp)
locus_own_target(locus-lattice-bench)
target_link_libraries(locus-lattice-bench PRIVATE locus_gauge)
