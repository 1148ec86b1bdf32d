#pragma once

// Memory that is kept from launch to launch, and copies to and from the device.

#include <locus/core/kokkos_compat.hpp>

#include <cstddef>

namespace locus::trigger {

/// Bytes that only grow, and lose their contents when they do.
template <class Memory>
class Scratch {
 public:
  char* reserve(std::size_t bytes) {
    if (bytes > view_.size()) {
      view_ = {};
      view_ = Kokkos::View<char*, Memory>(
          Kokkos::view_alloc(Kokkos::WithoutInitializing, "locus::trigger::scratch"), bytes + bytes / 4);
    }
    return view_.data();
  }
  char* data() const { return view_.data(); }

 private:
  Kokkos::View<char*, Memory> view_;
};

template <class To, class From, class Space>
void start_copy(Space const& space, char* to, char const* from, std::size_t bytes) {
  Kokkos::deep_copy(space, Kokkos::View<char*, To, Kokkos::MemoryUnmanaged>(to, bytes),
                    Kokkos::View<char const*, From, Kokkos::MemoryUnmanaged>(from, bytes));
}

/// An array on the host and its twin where the kernel runs, which on a CPU is the same one.
template <class T, class Space = Kokkos::DefaultExecutionSpace>
class Mirrored {
 public:
  T* reserve(std::size_t count) { return reinterpret_cast<T*>(device_.reserve(count * sizeof(T))); }
  T* host(std::size_t count) {
    return is_host_space<Space> ? reserve(count) : reinterpret_cast<T*>(host_.reserve(count * sizeof(T)));
  }

  /// Starts to copy the host's first `count` values, and returns where to.
  T* send(Space const& space, std::size_t count) {
    T* const twin = reserve(count);
    if constexpr (!is_host_space<Space>)
      start_copy<Memory, Kokkos::HostSpace>(space, device_.data(), host_.data(), count * sizeof(T));
    return twin;
  }

  /// Waits for the work on `space`, and returns the first `count` values on the host.
  T const* fetch(Space const& space, std::size_t count) {
    T const* const values = host(count);
    if constexpr (!is_host_space<Space>)
      start_copy<Kokkos::HostSpace, Memory>(space, host_.data(), device_.data(), count * sizeof(T));
    space.fence();
    return values;
  }

 private:
  using Memory = typename Space::memory_space;

  Scratch<Memory> device_;
  Scratch<PinnedSpace> host_;
};

}  // namespace locus::trigger
