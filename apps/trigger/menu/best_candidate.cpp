#include "menu/best_candidate.hpp"

namespace locus::trigger {

// One pass finds the best score, and a second the first candidate that has it. That gives one index; with it
// fixed, the pass for the next is short.
std::vector<Expr> best_indices(Graph& graph, Candidates const& candidates, Expr score, bool maximize) {
  auto const index = [&](int variable) { return graph.make({Node::Kind::index, {}, 0, variable}); };
  auto const first = [&](int variable, Expr condition) {
    Expr const one = graph.integer(1);
    Expr const found =
        graph.reduce(Reduction::first, candidates.loop, 0, graph.both(candidates.passes, condition),
                     graph.apply(Op::int_add, index(variable), one));
    return graph.apply(Op::int_subtract, found, one);
  };
  Expr const extreme = graph.reduce(maximize ? Reduction::maximum : Reduction::minimum, candidates.loop, 0,
                                    candidates.passes, score);
  Expr const has_extreme = graph.apply(Op::equal, score, extreme);
  Expr const scored = first(0, has_extreme);
  Expr const all_are_nan = graph.apply(Op::int_less, scored, graph.integer(0));

  std::vector<Expr> indices{graph.choice(all_are_nan, first(0, all_are_nan), scored)};
  Expr is_best = graph.either(all_are_nan, has_extreme);
  for (int variable = 1; variable < static_cast<int>(candidates.loop.collections.size()); ++variable) {
    is_best = graph.both(is_best, graph.apply(Op::int_equal, index(variable - 1), indices.back()));
    indices.push_back(first(variable, is_best));
  }
  return indices;
}

}  // namespace locus::trigger
