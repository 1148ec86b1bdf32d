# Each example checks its own answer, and runs as a test.
foreach(example cluster_forces find_extremes portability)
  add_executable(${example} ${example}.cpp)
  target_link_libraries(${example} PRIVATE locus::locus)
  locus_own_target(${example})
  add_test(NAME example.${example} COMMAND ${example})
  set_tests_properties(example.${example} PROPERTIES ENVIRONMENT "OMP_NUM_THREADS=2;OMP_PROC_BIND=false" PROCESSORS 2)
endforeach()
