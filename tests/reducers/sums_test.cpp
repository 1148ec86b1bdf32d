// One translation unit, so that the topics share their kernels and CI parses Kokkos once.

#include "reducers/sums/histogram_cases.hpp"
#include "reducers/sums/statistics_cases.hpp"
#include "reducers/sums/sum_cases.hpp"
