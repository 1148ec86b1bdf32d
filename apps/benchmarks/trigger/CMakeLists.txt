find_package(CLI11 REQUIRED)
find_package(fmt REQUIRED)

locus_trigger_client(locus_trigger_bench_code main.cpp)
target_link_libraries(locus_trigger_bench_code PRIVATE CLI11::CLI11 fmt::fmt)
add_executable(locus-trigger-bench $<TARGET_OBJECTS:locus_trigger_bench_code>)
target_link_libraries(locus-trigger-bench PRIVATE locus::trigger locus_program fmt::fmt)
