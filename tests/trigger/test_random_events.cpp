// Seeded events, against nested loops written out by hand. The lines share loops, narrow one another's
// collections and span many blocks, which is where the planner and the engine could go wrong.

#include "trigger/harness.hpp"

#include <algorithm>
#include <cmath>
#include <functional>
#include <random>

namespace locus::trigger::test {
namespace {

struct Particle {
  int index, x, q;
};
using Particles = std::vector<Particle>;

struct Event {
  int level;
  Particles a, b;
};

std::vector<Event> random_events(unsigned seed) {
  std::mt19937 random(seed);
  auto const below = [&](unsigned limit) { return static_cast<int>(random() % limit); };
  auto const particles = [&] {
    Particles list(below(100) == 0 ? 20 + below(15) : below(7));
    for (std::size_t i = 0; i < list.size(); ++i) list[i] = {static_cast<int>(i), below(20), below(3) - 1};
    return list;
  };
  std::vector<Event> events(3000);
  for (Event& event : events) event = {below(10), particles(), particles()};
  return events;
}

std::string as_json_lines(std::vector<Event> const& events) {
  auto const list = [](Particles const& particles) {
    std::string text;
    for (Particle const& p : particles)
      text += (p.index > 0 ? R"(,{"x":)" : R"({"x":)") + std::to_string(p.x) + R"(,"q":)" +
              std::to_string(p.q) + "}";
    return '[' + text + ']';
  };
  std::string text;
  for (Event const& event : events)
    text += R"({"level":)" + std::to_string(event.level) + R"(,"A":)" + list(event.a) + R"(,"B":)" +
            list(event.b) + "}\n";
  return text;
}

Particles where(Particles particles, std::function<bool(Particle const&)> const& keep) {
  particles.erase(std::remove_if(particles.begin(), particles.end(), std::not_fn(keep)), particles.end());
  return particles;
}

std::string const menu = R"toml(
[[object]]
name = "Hard"
for = "a in A"
cut = "a.x > 4"
[[object]]
name = "Lonely"
for = "a in Hard"
cut = "a.q != 0 and all(a.x != b.x for b in B if b.q == a.q)"

[[line]]
name = "Triples"
for = "a, b, c in combinations(Hard, 3)"
cut = "a.q != b.q and sqrt(a.x + c.x) > 4"
maximize = "a.x - b.x + c.x"
[[line]]
name = "Quadruples"
for = "a, b, c, d in combinations(Hard, 4)"
cut = "a.q + b.q + c.q + d.q == 0"
minimize = "abs(a.x * d.x - b.x * c.x)"
[[line]]
name = "Mixed"
when = "level > 3"
for = "l, b in product(Lonely, B)"
cut = "b.x < l.x and A[b.x].q >= 0"
maximize = "sum(u.x + v.x < l.x + b.x for u, v in combinations(A, 2))"
)toml";

// Takes a passing candidate, with its score negated for a line that maximizes.
void offer(LineResult& line, std::int64_t position, Particles const& objects, double score, double sign) {
  BestCandidate row{position, {}, score};
  for (std::size_t k = 0; k < objects.size(); ++k) row.index[k] = objects[k].index;
  ++line.candidates;
  if (line.best.empty() || line.best.back().position != position) {
    line.best.push_back(row);
    ++line.passed;
  } else if (sign * score < sign * line.best.back().score) {
    line.best.back() = row;
  }
}

void hard_lines(Result& result, Particles const& hard) {
  for (auto a = hard.begin(); a != hard.end(); ++a)
    for (auto b = a + 1; b != hard.end(); ++b)
      for (auto c = b + 1; c != hard.end(); ++c) {
        if (a->q != b->q && a->x + c->x > 16)
          offer(result.lines[0], result.events, {*a, *b, *c}, a->x - b->x + c->x, -1);
        for (auto d = c + 1; d != hard.end(); ++d)
          if (a->q + b->q + c->q + d->q == 0)
            offer(result.lines[1], result.events, {*a, *b, *c, *d}, std::abs(a->x * d->x - b->x * c->x), 1);
      }
}

void mixed_line(Result& result, Event const& event, Particles const& hard) {
  auto const is_lonely = [&](Particle const& a) {
    return a.q != 0 && where(event.b, [&](Particle const& b) { return b.q == a.q && b.x == a.x; }).empty();
  };
  for (Particle const& l : where(hard, is_lonely))
    for (Particle const& b : event.b) {
      if (event.level <= 3 || b.x >= l.x || b.x >= static_cast<int>(event.a.size()) || event.a[b.x].q < 0)
        continue;
      int softer_pairs = 0;
      for (auto u = event.a.begin(); u != event.a.end(); ++u)
        for (auto v = u + 1; v != event.a.end(); ++v) softer_pairs += u->x + v->x < l.x + b.x ? 1 : 0;
      offer(result.lines[2], result.events, {l, b}, softer_pairs, -1);
    }
}

Result by_hand(std::vector<Event> const& events) {
  Result result{0, 0, true, {{"Triples", 3}, {"Quadruples", 4}, {"Mixed", 2}}};
  auto const passes = [&] {
    return result.lines[0].passed + result.lines[1].passed + result.lines[2].passed;
  };
  for (Event const& event : events) {
    auto const before = passes();
    Particles const hard = where(event.a, [](Particle const& a) { return a.x > 4; });
    hard_lines(result, hard);
    mixed_line(result, event, hard);
    result.accepted += passes() > before ? 1 : 0;
    ++result.events;
  }
  return result;
}

// Without the studies and the record of the menu, which a run adds.
Result counts_and_best(Result const& whole) {
  Result result{whole.events, whole.accepted, whole.has_best, {}};
  for (LineResult const& line : whole.lines)
    result.lines.push_back({line.name, line.objects, line.passed, line.candidates, line.best});
  return result;
}

TEST(RandomEvents, GiveWhatPlainLoopsGiveAtAnyBatchSize) {
  for (unsigned const seed : {1U, 2U}) {
    std::vector<Event> const events = random_events(seed);
    Result const expected = by_hand(events);
    for (LineResult const& line : expected.lines) ASSERT_GT(line.passed, 100) << line.name;
    for (std::int64_t const batch_size : {0, 7, 1000})
      EXPECT_TRUE(json_text(counts_and_best(run_text(menu, as_json_lines(events), batch_size))) ==
                  json_text(expected))
          << "seed " << seed << ", batch size " << batch_size;
  }
}

}  // namespace
}  // namespace locus::trigger::test
