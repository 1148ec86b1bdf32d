// Fields in the caller's layouts, over ranks, and through C.

#include "harness.hpp"
#include "inputs.hpp"

#include <locus/minloc.hpp>
#include <locus/slices.hpp>

#ifdef LOCUS_BENCH_C
#include <locus/locus.h>
#endif

#include <functional>
#include <iostream>
#include <stdexcept>
#include <string>

namespace locus::bench {

using Site = Coordinates<4>;

/// Doubles for a lattice of `side`^4 with a ghost layer, or in structs of two.
struct Block4 {
  Lattice<4> lattice;
  Kokkos::View<double*> memory;

  explicit Block4(Lattice<4> const& whole)
      : lattice(whole), memory(make_values<double>(2 * whole.share().grown(uniform<4>(1)).volume())) {}

  std::int64_t bytes() const { return lattice.share().volume() * 8; }
  auto array() const {
    return Kokkos::subview(memory, std::make_pair(std::int64_t{0}, lattice.share().volume()));
  }
  auto with_ghosts() const { return borrow(memory.data(), first_axis_fastest(lattice, uniform<4>(1))); }
  auto even_first() const { return borrow(memory.data(), EvenFirst<4>(lattice)); }
};

/// Grid's order: four SIMD lanes, each a quarter of the lattice.
struct Lanes4 {
  std::int64_t volume;

  KOKKOS_INLINE_FUNCTION std::int64_t operator()(std::int64_t position) const {
    return position / 4 + position % 4 * (volume / 4);
  }
};

struct Modulus {
  KOKKOS_INLINE_FUNCTION double operator()(double value) const { return value < 0 ? -value : value; }
};

template <class Values>
std::function<void()> searching(Values const& values) {
  return [values] { keep(minmaxloc(Space(), values)); };
}

template <class Values>
std::function<void()> summing(Values const& values) {
  return [values] { keep(sum(Space(), values)); };
}

using Maker = std::function<void()> (*)(Block4 const&);

void add_pair(std::string const& name, std::int64_t side, Maker own, std::string const& peer_name,
              Maker peer) {
  add_race(name + "/" + std::to_string(side) + "^4", [=] {
    Block4 const block{Lattice<4>(uniform<4>(side))};
    return Race{block.bytes(), {{"locus", own(block)}, {peer_name, [block, run = peer(block)] { run(); }}}};
  });
}

/// Each against the same call on a plain array of as many values.
void add_layout_races(std::int64_t side) {
  auto const search = [&](std::string const& name, Maker own) {
    add_pair("layout/minmaxloc/" + name, side, own, "array",
             [](Block4 const& b) { return searching(b.array()); });
  };
  search("even-first", [](Block4 const& b) { return searching(b.even_first()); });
  search("C-order", [](Block4 const& b) {
    return searching(borrow(b.memory.data(), last_axis_fastest(b.lattice, uniform<4>(1))));
  });
  search("member", [](Block4 const& b) {
    return searching(borrow(b.memory.data(), first_axis_fastest(b.lattice), 16));
  });
  search("modulus", [](Block4 const& b) { return searching(derived(b.with_ghosts(), Modulus{})); });
  search("table", [](Block4 const& b) -> std::function<void()> {
    SiteTable<4> const table(Space(), b.lattice, b.lattice.volume(), Lanes4{b.lattice.volume()});
    return [table, run = searching(borrow(b.memory.data(), table))] { run(); };
  });
  search("slices", [](Block4 const& b) -> std::function<void()> {
    return [b] { keep(minmaxloc_per_slice(Space(), b.with_ghosts(), 3)); };
  });

  auto const add_up = [&](std::string const& name, Maker own) {
    add_pair("layout/sum/" + name, side, own, "array", [](Block4 const& b) { return summing(b.array()); });
  };
  add_up("ghosts", [](Block4 const& b) { return summing(b.with_ghosts()); });
  add_up("slices", [](Block4 const& b) -> std::function<void()> {
    return [b] { keep(sum_per_slice(Space(), b.with_ghosts(), 3)); };
  });
}

#ifdef LOCUS_BENCH_C
template <class Call>
std::function<void()> through_c(Block4 const& block, int order, std::int64_t ghosts, Call const& call) {
  locus_field field = locus_describe(block.memory.data(), LOCUS_DOUBLE, 4, block.lattice.extents().along);
  field.memory = on_gpu ? LOCUS_DEVICE : LOCUS_HOST;
  field.order = order;
  for (std::int64_t& layers : field.ghosts) layers = ghosts;
  return [field, call] {
    if (call(&field) != LOCUS_OK) throw std::runtime_error(locus_error());
  };
}

locus_status search_in_c(locus_field const* field) {
  locus_extremum min;
  locus_extremum max;
  return locus_minmaxloc(field, LOCUS_ALL, &min, &max);
}

locus_status sum_in_c(locus_field const* field) {
  double total = 0;
  return locus_sum(field, LOCUS_ALL, &total);
}

void add_c_races(std::int64_t side) {
  add_pair(
      "c/minmaxloc/ghosts", side,
      [](Block4 const& b) { return through_c(b, LOCUS_FIRST_FASTEST, 1, search_in_c); }, "C++",
      [](Block4 const& b) { return searching(b.with_ghosts()); });
  add_pair(
      "c/minmaxloc/even-first", side,
      [](Block4 const& b) { return through_c(b, LOCUS_EVEN_FIRST, 0, search_in_c); }, "C++",
      [](Block4 const& b) { return searching(b.even_first()); });
  add_pair(
      "c/sum/ghosts", side, [](Block4 const& b) { return through_c(b, LOCUS_FIRST_FASTEST, 1, sum_in_c); },
      "C++", [](Block4 const& b) { return summing(b.with_ghosts()); });
}
#endif

#ifdef LOCUS_HAS_MPI
/// MPI starts with the first race that needs it. From then on, only rank 0 prints.
Communicator const& world() {
  static int argc = 0;
  static char** argv = nullptr;
  static MpiScope const mpi(argc, argv);
  if (mpi.world().rank() != 0) std::cout.setstate(std::ios::badbit);
  return mpi.world();
}

/// How HILA and AMReX join ranks: the value and the rank, then the winner's coordinates.
void join_as_hila_does(SiteExtremum<double, 4> best, MPI_Op operation) {
  struct {
    double value;
    int rank;
  } winner{best.value, world().rank()};
  MPI_Allreduce(MPI_IN_PLACE, &winner, 1, MPI_DOUBLE_INT, operation, MPI_COMM_WORLD);
  MPI_Bcast(best.site.along, 4, MPI_INT64_T, winner.rank, MPI_COMM_WORLD);
}

Race rank_race(std::int64_t side, bool sums) {
  Block4 const block(Lattice<4>({side, side, side, side * world().size()}, world()));
  auto const field = block.with_ghosts();
  auto const run = [block, field, sums](Reach reach) {
    sums ? keep(sum(Space(), field, reach)) : keep(minmaxloc(Space(), field, reach));
  };
  Race race{block.bytes(),
            {{"locus", [=] { run(Reach::all_ranks); }}, {"rank-local", [=] { run(rank_local); }}}};
  if (!sums) {
    race.runners.push_back({"MINLOC+Bcast", [=] {
                              auto const own = minmaxloc(Space(), field, rank_local);
                              join_as_hila_does(own.min, MPI_MINLOC);
                              join_as_hila_does(own.max, MPI_MAXLOC);
                            }});
  }
  race.agree = [](bool wish) { return world().gathered(static_cast<int>(wish))[0] != 0; };
  return race;
}
#endif

[[maybe_unused]] bool const lattice_races = [] {
  for (std::int64_t const side : {16, 64}) add_layout_races(side);
#ifdef LOCUS_BENCH_C
  for (std::int64_t const side : {8, 16, 64}) add_c_races(side);
#endif
#ifdef LOCUS_HAS_MPI
  for (std::int64_t const side : {8, 16}) {
    add_race("ranks/minmaxloc/" + std::to_string(side) + "^4", [=] { return rank_race(side, false); });
    add_race("ranks/sum/" + std::to_string(side) + "^4", [=] { return rank_race(side, true); });
  }
#endif
  return true;
}();

}  // namespace locus::bench
