// One translation unit, so that the topics share their kernels and CI parses Kokkos once.

#include "reducers/arrays/computed_cases.hpp"
#include "reducers/arrays/multiplexer_cases.hpp"
#include "reducers/arrays/range_cases.hpp"
#include "reducers/arrays/reduce_cases.hpp"
