locus_add_test(reductions_test SOURCES launch_test.cpp LIBRARIES locus::locus)
