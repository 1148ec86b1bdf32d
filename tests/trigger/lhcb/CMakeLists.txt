find_package(nlohmann_json REQUIRED)
locus_trigger_client(trigger_lhcb_test_code lhcb_test.cpp)
target_include_directories(trigger_lhcb_test_code PRIVATE ${PROJECT_SOURCE_DIR}/tests)
target_include_directories(trigger_lhcb_test_code SYSTEM PRIVATE ${LIBDEFLATE_INCLUDE_DIR})
target_link_libraries(trigger_lhcb_test_code PRIVATE GTest::gtest nlohmann_json::nlohmann_json)
target_compile_options(trigger_lhcb_test_code PRIVATE -O0)
locus_add_test(trigger_lhcb_test SOURCES functor_lines.cpp $<TARGET_OBJECTS:trigger_lhcb_test_code>
  LIBRARIES event_rows locus::trigger ${LOCUS_TRIGGER_DEFLATE})

locus_launcher(launcher 3)
add_test(NAME trigger_lhcb_command_line
  COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/command_line_test.sh $<TARGET_FILE:locus-trigger>
          ${PROJECT_SOURCE_DIR}/apps/trigger/menus ${launcher})
set_tests_properties(trigger_lhcb_command_line PROPERTIES PROCESSORS 2 TIMEOUT 300
  ENVIRONMENT "OMP_NUM_THREADS=1;${LOCUS_MPI_TEST_ENVIRONMENT}")
