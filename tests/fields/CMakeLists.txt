locus_add_test(fields_test RANKS SOURCES lattice_test.cpp layouts_test.cpp LIBRARIES locus::locus search_reference)
