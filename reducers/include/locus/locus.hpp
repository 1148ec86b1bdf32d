#pragma once

// The whole library.

#include <locus/core/host_device.hpp>
