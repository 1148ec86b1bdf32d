#pragma once

/// Marks a small function for host and device in a header that must also compile without Kokkos.
#if defined(__CUDACC__) || defined(__HIPCC__)
#define LOCUS_HOST_DEVICE __attribute__((host, device, always_inline)) inline
#else
#define LOCUS_HOST_DEVICE __attribute__((always_inline)) inline
#endif
