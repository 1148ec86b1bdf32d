// Sorting, merging, best candidates and lists of luminosity blocks on seeded random events, against plain
// loops.

#include "trigger/language/evaluate.hpp"

#include <locus/trigger/memory_events.hpp>

#include <gtest/gtest.h>

#include <algorithm>
#include <cmath>
#include <functional>
#include <random>
#include <set>

namespace locus::trigger::test {
namespace {

struct Item {
  double x;
  std::int64_t id;
};
using Items = std::vector<Item>;

// Collections A, B and C. Their x has ties, infinities and NaN, and no two objects have one id.
struct Sample {
  Sample(int count, std::vector<int> const& sizes) : events(count) {
    std::mt19937 random(count);
    MemoryEvents memory(count);
    std::int64_t next_id = 1;
    for (std::string const name : {"A", "B", "C"}) {
      Floats xs;
      Ints ids, offsets{0};
      for (auto& event : events) {
        Items& items = event.emplace_back();
        for (int left = sizes[random() % sizes.size()]; left > 0; --left) {
          double const odd[] = {NAN, NAN, HUGE_VAL, -HUGE_VAL, 0.0, -0.0};
          xs.push_back(random() % 4 == 0 ? odd[random() % 6] : static_cast<double>(random() % 40) - 10);
          ids.push_back(next_id++);
          items.push_back({xs.back(), ids.back()});
        }
        offsets.push_back(static_cast<std::int64_t>(ids.size()));
      }
      memory.add(name + "_x", xs, offsets).add(name + "_id", ids, offsets);
    }
    input = memory.finish();
  }

  using Expected = std::function<Items(Items const&, Items const&, Items const&)>;

  /// Checks every object of the collection X, in order.
  void expect(std::string const& menu, Expected const& expected) const {
    std::vector<Items> wanted;
    std::vector<std::string> expressions{"len(X)"};
    for (auto const& event : events) {
      wanted.push_back(expected(event[0], event[1], event[2]));
      while (expressions.size() <= wanted.back().size())
        expressions.push_back("X[" + std::to_string(expressions.size() - 1) + "].id");
    }
    ASSERT_GT(expressions.size(), 1U) << menu;
    for (std::int64_t const batch_size : {0, 1, 7}) {
      Evaluated const found = evaluate(menu_of(menu), expressions, {input}, batch_size);
      for (std::size_t event = 0; event < events.size(); ++event) {
        Ints ids, wanted_ids;
        for (std::int64_t k = 0; k < found.ints[0][event]; ++k) ids.push_back(found.ints.at(k + 1)[event]);
        for (Item const& item : wanted[event]) wanted_ids.push_back(item.id);
        ASSERT_EQ(ids, wanted_ids) << menu << "event " << event << ", batches of " << batch_size;
      }
    }
  }

  std::vector<std::vector<Items>> events;
  Input input;
};

std::string object(std::string const& name, std::string const& loop, std::string const& keys = {}) {
  return "[[object]]\nname = '" + name + "'\nfor = '" + loop + "'\n" + keys + "\n";
}

bool ranks_before(double a, double b) { return a < b || (std::isnan(b) && !std::isnan(a)); }

Items sorted(Items items, double sign) {
  std::stable_sort(items.begin(), items.end(),
                   [=](Item const& a, Item const& b) { return ranks_before(sign * a.x, sign * b.x); });
  return items;
}

Items odd(Items items) {
  items.erase(std::remove_if(items.begin(), items.end(), [](Item const& a) { return a.id % 2 == 0; }),
              items.end());
  return items;
}

Items operator+(Items a, Items const& b) {
  a.insert(a.end(), b.begin(), b.end());
  return a;
}

Items best(std::vector<Items> const& candidates, std::function<double(Items const&)> const& score) {
  auto const winner =
      std::min_element(candidates.begin(), candidates.end(),
                       [&](Items const& a, Items const& b) { return ranks_before(score(a), score(b)); });
  return winner != candidates.end() ? *winner : Items{};
}

TEST(Collections, SortAndMergeAsTheStandardLibraryDoes) {
  Sample const sample(40, {0, 0, 1, 2, 5, 31, 32, 33, 64, 65, 129, 300});
  std::string const is_odd = "cut = 'o.id % 2 == 1'\n";
  sample.expect(object("X", "o in A", "ascending = 'o.x'"),
                [](auto& a, auto&, auto&) { return sorted(a, 1); });
  sample.expect(object("X", "o in A", is_odd + "descending = 'o.x'"),
                [](auto& a, auto&, auto&) { return sorted(odd(a), -1); });
  sample.expect(object("X", "o in merge(A, B, A)"), [](auto& a, auto& b, auto&) { return a + b + a; });
  sample.expect(object("X", "o in merge(A, B)", "ascending = '1'"),
                [](auto& a, auto& b, auto&) { return a + b; });
  sample.expect(object("X", "o in merge(A, B, C)", "cut = 'o.origin != 1 and o.origin_index < 1'"),
                [](auto& a, auto&, auto& c) {
                  return Items(a.begin(), a.begin() + !a.empty()) + Items(c.begin(), c.begin() + !c.empty());
                });
  sample.expect(
      object("S", "o in A", "descending = 'o.x'") + object("M", "o in merge(S, B)", is_odd) +
          object("T", "o in merge(C, M)", "ascending = 'o.x'") + object("X", "o in merge(T, S)", is_odd),
      [](auto& a, auto& b, auto& c) { return odd(sorted(c + odd(sorted(a, -1) + b), 1) + sorted(a, -1)); });
}

TEST(Collections, OfABestCandidateHoldWhatALineWouldChoose) {
  Sample const sample(150, {0, 1, 1, 2, 2, 3, 4, 6, 17});
  sample.expect(object("X", "o in A", "maximize = 'o.x'"),
                [](auto& a, auto&, auto&) { return a.empty() ? a : Items{sorted(a, -1)[0]}; });
  for (bool const is_sorted : {false, true})
    sample.expect(object("S", "o in merge(A, B)", is_sorted ? "descending = 'o.x'" : "") +
                      object("X", "p, q, r in combinations(S, 3)",
                             "cut = '(p.id + r.id) % 3 > 0'\nminimize = 'abs(p.x + q.x + r.x - 7)'"),
                  [=](auto& a, auto& b, auto&) {
                    Items const s = is_sorted ? sorted(a + b, -1) : a + b;
                    std::vector<Items> all;
                    for (std::size_t p = 0; p < s.size(); ++p)
                      for (std::size_t q = p + 1; q < s.size(); ++q)
                        for (std::size_t r = q + 1; r < s.size(); ++r)
                          if ((s[p].id + s[r].id) % 3 > 0) all.push_back({s[p], s[q], s[r]});
                    return best(all, [](Items const& c) { return std::abs(c[0].x + c[1].x + c[2].x - 7); });
                  });
  sample.expect(object("X", "p, q in product(B, A)", "maximize = 'p.x * q.x'"), [](auto& a, auto& b, auto&) {
    std::vector<Items> all;
    for (Item const& p : b)
      for (Item const& q : a) all.push_back({p, q});
    return best(all, [](Items const& c) { return -(c[0].x * c[1].x); });
  });
}

// Each of these is made with variables of its own, and then used within other loops.
TEST(Collections, KeepTheLoopsOfFieldsDefinitionsAndSeedsApart) {
  Sample const sample(60, {0, 1, 2, 3, 5, 9});
  Menu const menu = menu_of(R"x(
[definitions]
pairs = "sum(p.x < q.x for p, q in combinations(C, 2))"
"below(value, D)" = "sum(p.x < value for p in D)"
[[field]]
name = "rank"
for = "p in A"
value = "sum(q.x < p.x < r.x for q, r in product(B, C)) + pairs"
[[line]]
name = "Seed"
for = "p, q in product(B, C)"
cut = "p.x == q.x")x");
  Evaluated const found = evaluate(menu,
                                   {"sum(below(p.rank + below(q.x, B), C) * (q.rank + passes('Seed')) + "
                                    "sum(q.rank for r in B) for p, q in combinations(A, 2))"},
                                   {sample.input}, 11);
  for (std::size_t event = 0; event < sample.events.size(); ++event) {
    Items const &a = sample.events[event][0], &b = sample.events[event][1], &c = sample.events[event][2];
    auto const below = [](double value, Items const& items) {
      return std::count_if(items.begin(), items.end(), [=](Item const& p) { return p.x < value; });
    };
    std::int64_t pairs = 0, seed = 0, total = 0;
    for (auto q = c.begin(); q != c.end(); ++q) {
      pairs += below(q->x, Items(c.begin(), q));
      for (Item const& p : b) seed |= p.x == q->x ? 1 : 0;
    }
    auto const rank = [&](Item const& p) {
      return below(p.x, b) * std::count_if(c.begin(), c.end(), [&](Item const& r) { return p.x < r.x; }) +
             pairs;
    };
    for (auto q = a.begin(); q != a.end(); ++q)
      for (auto p = a.begin(); p != q; ++p)
        total += below(static_cast<double>(rank(*p) + below(q->x, b)), c) * (rank(*q) + seed) +
                 rank(*q) * static_cast<std::int64_t>(b.size());
    EXPECT_EQ(found.ints[0][event], total) << event;
    EXPECT_EQ(found.passed[0][event], seed) << event;
  }
}

TEST(GoodLumi, KeepsTheListedBlocksOfThousandsOfRanges) {
  std::mt19937 random(5);
  std::set<std::pair<std::int64_t, std::int64_t>> listed;
  std::string text =
      "[[line]]\nname = 'L'\n[[histogram]]\nname = 'H'\nvalue = '0'\nbins = [1, 0, 1]\n[input.good_lumi]\n";
  for (int run = 0; run < 600; run += 2) {
    text += std::to_string(run) + " = [";
    for (int range = 0; range < 12; ++range) {
      auto const first = static_cast<int>(random() % 100), last = first + static_cast<int>(random() % 6);
      text += "[" + std::to_string(first) + ", " + std::to_string(last) + "],";
      for (int block = first; block <= last; ++block) listed.emplace(run, block);
    }
    text += "]\n";
  }
  Ints runs, blocks, expected;
  for (int run = -1; run < 602; ++run)
    for (std::int64_t block = -1; block < 110; ++block) {
      // The last would be block 50 of the next run, if its high bits were let through.
      runs.push_back(run), blocks.push_back(block < 109 ? block : (std::int64_t{2} << 32U) + 50);
      expected.push_back(static_cast<std::int64_t>(listed.count({run, blocks.back()})));
    }
  Input const input = MemoryEvents(static_cast<std::int64_t>(runs.size()))
                          .add("run", runs)
                          .add("luminosityBlock", blocks)
                          .finish();
  Evaluated const found = evaluate(menu_of(text), {"good_lumi()"}, {input}, 1000);
  EXPECT_TRUE(found.passed[0] == expected);
  EXPECT_TRUE(found.ints[0] == expected);
  EXPECT_EQ(found.entries[0][0], static_cast<std::int64_t>(listed.size()));
}

}  // namespace
}  // namespace locus::trigger::test
