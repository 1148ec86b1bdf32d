add_library(locus INTERFACE)
target_link_libraries(locus INTERFACE locus::core)
locus_export(locus locus)
