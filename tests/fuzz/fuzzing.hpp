#pragma once

// What the fuzzers share.

#include <sys/mman.h>
#include <unistd.h>

#include <cstdint>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <random>
#include <string>
#include <string_view>

#include "program/backend.hpp"

extern "C" std::size_t LLVMFuzzerMutate(std::uint8_t* data, std::size_t size, std::size_t max_size);

namespace locus::fuzz {

/// Ends the program, so that libFuzzer keeps the input.
inline void require(bool holds, char const* what) {
  if (holds) return;
  std::fprintf(stderr, "does not hold: %s\n", what);
  std::abort();
}

inline void start_kokkos() { static app::Backend const kokkos(1); }

inline std::string_view text_of(std::uint8_t const* data, std::size_t size) {
  return {reinterpret_cast<char const*>(data), size};
}

/// The path of a file in memory, which holds `bytes` until the next call.
inline std::string file_with(std::string_view bytes) {
  static int const file = memfd_create("input", 0);
  require(ftruncate(file, 0) == 0 &&
              pwrite(file, bytes.data(), bytes.size(), 0) == static_cast<ssize_t>(bytes.size()),
          "the input can be written");
  return "/dev/fd/" + std::to_string(file);
}

/// One call of a custom mutator.
class Mutation {
 public:
  Mutation(std::uint8_t* data, std::size_t size, std::size_t max_size, unsigned seed)
      : bytes(text_of(data, size)), data_(data), max_size_(max_size), random_(seed) {}

  std::string bytes;

  std::size_t below(std::size_t end) { return random_() % end; }
  bool one_in(std::size_t cases) { return below(cases) == 0; }

  /// By libFuzzer's own means, which know the dictionary and the comparisons that failed.
  static std::string mutated(std::string part) {
    std::size_t const size = part.size();
    part.resize(size + 64);
    part.resize(LLVMFuzzerMutate(reinterpret_cast<std::uint8_t*>(part.data()), size, part.size()));
    return part;
  }

  /// Hands `bytes` back, and returns what the mutator must.
  std::size_t finish() const { return bytes.copy(reinterpret_cast<char*>(data_), max_size_); }

 private:
  std::uint8_t* data_;
  std::size_t max_size_;
  std::minstd_rand random_;
};

}  // namespace locus::fuzz
