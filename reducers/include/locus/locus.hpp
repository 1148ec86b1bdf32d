#pragma once

// The whole library.

#include <locus/core/array_traits.hpp>
#include <locus/core/host_device.hpp>
#include <locus/reducers.hpp>
