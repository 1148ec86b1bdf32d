# A user's project, built against an installed locus. It says nothing of Kokkos.
cmake_minimum_required(VERSION 3.21)
project(locus_consumer CXX)

find_package(locus 0.1 REQUIRED)

add_executable(consumer ../../apps/examples/run_menu.cpp)
target_link_libraries(consumer PRIVATE locus::locus locus::trigger)
