# Under the sanitizers each start of the program takes several times as long.
if(CMAKE_CXX_FLAGS MATCHES -fsanitize)
  set(fewer --menus 30)
endif()
add_test(NAME random_menus COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/run $<TARGET_FILE:locus-trigger> ${fewer})
set_tests_properties(random_menus PROPERTIES ENVIRONMENT "OMP_NUM_THREADS=1;OMP_PROC_BIND=false")
