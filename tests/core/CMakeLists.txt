locus_add_test(subgroup_test SOURCES subgroup_test.cpp LIBRARIES locus::locus)
locus_add_test(launch_shape_test HOST SOURCES launch_shape_test.cpp)
target_include_directories(launch_shape_test PRIVATE ${PROJECT_SOURCE_DIR}/core/include)
