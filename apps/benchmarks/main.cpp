// locus-bench: times locus beside its peers. Each *_bench.cpp file registers its races as the program starts.

#include "harness.hpp"
#include "inputs.hpp"

#include <cstdint>
#include <iostream>

namespace locus::bench {

struct alignas(16) Chunk {
  std::uint64_t words[2];
};

Runner memory_limit(void const* data, std::int64_t bytes) {
  Kokkos::View<std::uint64_t> const sink("sink");
  auto const* const chunks = static_cast<Chunk const*>(data);
  // A GPU thread reads 4 chunks, in step with 255 others. A CPU thread reads 64 KiB alone.
  constexpr std::int64_t together = on_gpu ? 256 : 1;
  constexpr std::int64_t each = on_gpu ? 4 : 4096;
  std::int64_t const count = bytes / static_cast<std::int64_t>(sizeof(Chunk));
  std::int64_t const items = (count + together * each - 1) / (together * each) * together;
  auto const read = KOKKOS_LAMBDA(std::int64_t item) {
    std::int64_t const first = item / together * together * each + item % together;
    std::int64_t const left = (count - first + together - 1) / together;
    std::uint64_t bits = 0;
    auto const add = [&](std::int64_t k) {
      Chunk const chunk = chunks[first + k * together];
      bits ^= chunk.words[0] ^ chunk.words[1];
    };
    if (left >= each) {
      for (std::int64_t k = 0; k < each; ++k) add(k);
    } else {
      for (std::int64_t k = 0; k < left; ++k) add(k);
    }
    if (bits == 0x5eed) sink() = bits;
  };
  return {"memory", [=] {
            Kokkos::parallel_for("memory", RangePolicy<Space>(0, items), read);
            Space().fence();
          }};
}

}  // namespace locus::bench

int main(int argc, char** argv) try {
  Kokkos::ScopeGuard const kokkos(argc, argv);
  std::cout << "Kokkos " << locus::bench::Space::name() << ", concurrency "
            << locus::bench::Space().concurrency() << ". ";
  return locus::bench::run_races(argc, argv);
} catch (std::exception const& error) {
  std::cerr << "locus-bench: " << error.what() << '\n';
  return 1;
}
