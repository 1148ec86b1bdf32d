# Both programs, on input at and beyond their limits.
set(programs $<TARGET_FILE:locus-trigger> $<TARGET_FILE:locus-lattice>)

# Sanitizers and GPUs reserve far more addresses than they use.
set(kilobytes 1000000)
if(CMAKE_CXX_FLAGS MATCHES -fsanitize OR Kokkos_ENABLE_CUDA OR Kokkos_ENABLE_HIP)
  set(kilobytes unlimited)
endif()
add_test(NAME hard_inputs_limits COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/limits_test.sh ${programs} ${kilobytes})
add_test(NAME hard_inputs_text COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/text_test.sh $<TARGET_FILE:locus-trigger>)
set(tests hard_inputs_limits hard_inputs_text)

if(MPI_CXX_FOUND)
  locus_launcher(launcher 2)
  add_test(NAME hard_inputs_ranks COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/ranks_test.sh ${programs} ${launcher})
  list(APPEND tests hard_inputs_ranks)
endif()
set_tests_properties(${tests} PROPERTIES TIMEOUT 300 ENVIRONMENT "OMP_NUM_THREADS=1;${LOCUS_MPI_TEST_ENVIRONMENT}")
