add_test(NAME random_menus COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/run $<TARGET_FILE:locus-trigger>)
set_tests_properties(random_menus PROPERTIES ENVIRONMENT "OMP_NUM_THREADS=1;OMP_PROC_BIND=false")
