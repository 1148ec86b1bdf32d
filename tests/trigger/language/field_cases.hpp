#pragma once

#include "trigger/language/one_event.hpp"

namespace locus::trigger::test {

TEST(Fields, CarryIntoThoseComputedFromThem) {
  expect_values(
      field("P", "raw", "o.pt") + field("P", "pt", "o.pt + max(p.pt for p in P) - 1") +
          field("P", "gain", "o.pt - o.raw"),
      {{"P[0].px", 7},
       {"P[0].raw", 3},
       {"P[1].gain", 4},
       {"P[1].energy", 15},
       {"pt(P[0], P[1])", 2},
       {"max(mass(a, b) for a, b in combinations(P, 2))", std::sqrt(std::pow(15 + std::sqrt(65), 2) - 4)}});
  expect_values(field("Q", "pt", "7 * o.pt"),
                {{"Q[0].px", 21}, {"Q[0].pz", 28}, {"Q[0].mass", 12}, {"Q[0].energy", 37}});
  expect_values(
      field("Q", "px", "2 * o.px") + field("Q", "pz", "2 * o.pz") + field("Q", "energy", "2 * o.energy"),
      {{"Q[0].pt", 6}, {"Q[0].eta", std::asinh(4.0 / 3)}, {"Q[0].mass", 24}});
  expect_values(
      field("E", "mass", "0") + field("E", "px", "3") + field("E", "py", "0") + field("E", "pz", "0"),
      {{"E[0].energy", 3}});
  expect_values(field("E", "pt", "3") + field("E", "eta", "0") + field("E", "phi", "0"),
                {{"E[0].energy", 5}, {"E[0].mass", 4}});
  expect_values(field("MET", "pt", "o.pt + 1"),
                {{"MET.px", 3}, {"MET_pt", 2}, {"mt(MET, P[1])", std::sqrt(60)}});
}

TEST(Fields, PassToObjectsAndMergesAndMayBeUndefined) {
  std::string const menu = "[[object]]\nname = 'Hard'\nfor = 'p in P'\ncut = 'p.pt > 8'\n" +
                           field("P", "pt", "2 * o.pt") + field("Hard", "mass", "0") +
                           field("P", "next", "P[o.index + 1].pt") + field("Q", "next", "1");
  expect_values(menu, {{"len(Hard)", 1},
                       {"Hard[0].energy", 10},
                       {"P[1].mass", 12},
                       {"P[0].next", 10},
                       {"defined(P[1].next)", 0},
                       {"defined(P[1]) - defined(P[2])", 1},
                       {"sum(o.energy for o in merge(Hard, Q))", 23},
                       {"sum(o.next for o in merge(P, Q) if defined(o.next))", 11},
                       {"merge(Q, Hard)[1].origin_index", 1}});
  expect_values("[[object]]\nname = 'P'\nfor = 'p in P'\n" + field("P", "pt", "2 * o.pt"), {{"P[0].pt", 6}});
  expect_values(field("P", "pt", "1 // o.index"),
                {{"defined(mass(P[0], P[1]))", 0}, {"defined(P[1].px)", 1}});
}

}  // namespace locus::trigger::test
