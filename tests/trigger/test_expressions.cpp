// The expected values are Python's, or those that docs/menu-language.md gives where the two differ.

#include "trigger/harness.hpp"

#include <cmath>
#include <regex>

namespace locus::trigger::test {
namespace {

constexpr double inf = HUGE_VAL;
double const nan = std::nan("");

struct Example {
  std::string expression;
  double value;
};

std::string const one_event =
    R"({"P_x": [3.0, -1.5, NaN], "P_n": [2, 0, 5], "E_x": [], "flag": true, "half": 0.5)";

struct Outcome {
  double value;
  bool defined;
};

// Each number in braces is given once as a literal, which the compiler folds, and once as a branch.
Outcome evaluate(std::string expression, bool from_branches) {
  std::string branches = one_event;
  std::smatch number;
  for (int i = 0; std::regex_search(expression, number, std::regex("\\{([^}]*)\\}")); ++i) {
    std::string const name = "b" + std::to_string(i);
    branches.append(", \"").append(name).append("\": ").append(number.str(1));
    expression.replace(number.position(), number.length(), from_branches ? name : "(" + number.str(1) + ")");
  }
  Result const result =
      run_text("[[line]]\nname = 'value'\nminimize = '''" + expression +
                   "\n'''\n[[line]]\nname = 'defined'\nwhen = '''(" + expression + "\n) or True'''",
               branches + "}");
  return {result.lines[0].best.at(0).score, result.lines[1].passed == 1};
}

void expect_values(std::vector<Example> const& examples, double tolerance = 0) {
  for (auto const& [expression, expected] : examples)
    for (bool const from_branches : {false, true}) {
      auto const [value, defined] = evaluate(expression, from_branches);
      bool const same = value == expected || (std::isnan(value) && std::isnan(expected)) ||
                        std::abs(value - expected) < tolerance * std::abs(expected);
      EXPECT_TRUE(defined && same) << expression << " is " << value << ", not " << expected;
    }
}

TEST(Expressions, ParseAsInPython) {
  expect_values({{"{1} + {2} * {3}", 7},
                 {"-{2} ** {2}", -4},
                 {"{2} ** -{1}", 0.5},
                 {"{2} ** {3} ** {2}", 512},
                 {"{10} - {3} - {2}", 5},
                 {"{1} | {6} & {3} ^ {8}", 11},
                 {"{1} << {2} + {1}", 8},
                 {"{6} & {2} == {2}", 1},
                 {"not {1} == {2}", 1},
                 {"{1} or {0} and {0}", 1},
                 {"{1} if {0} else {2} if {0} else {3}", 3},
                 {"{1} < {2} < {2}", 0},
                 {"{3} > {2} >= {2} != {1}", 1},
                 {"0x1F + 0b11 + 0o7 + 1_000", 1041},
                 {".5 + 5. + 1e2 + 2.5E-1", 105.75},
                 {"1e999", inf},
                 {"1 + # a comment\n 2 \\\n + max(1, 2,)", 5}});
}

TEST(Expressions, IntsWrapAndFloor) {
  expect_values({{"{7} / {2}", 3.5},
                 {"{-7} // {2}", -4},
                 {"{7} // {-2}", -4},
                 {"{-7} % {3}", 2},
                 {"{7} % {-3}", -2},
                 {"{9223372036854775807} + {1} < 0", 1},
                 {"{-9223372036854775808} // {-1} < 0", 1},
                 {"{-9223372036854775808} % {-1}", 0},
                 {"abs({-9223372036854775808}) < 0", 1},
                 {"abs({-3}) // {2}", 1},
                 {"{1} << {63} < 0", 1},
                 {"{-8} >> {1}", -4},
                 {"~{5}", -6},
                 {"flag + flag - (flag ^ flag)", 2},
                 {"({5} and {7}) + ({0} or {9})", 2},
                 {"{9007199254740993} > {9007199254740992.0}", 1},
                 {"{9007199254740992.0} == {9007199254740993}", 0},
                 {"{9223372036854775807} < {9223372036854775808.0}", 1}});
}

TEST(Expressions, FloatsNeverRaise) {
  expect_values({{"{1} / {0}", inf},
                 {"sqrt({-1})", nan},
                 {"log({0})", -inf},
                 {"{-1.5} // {0.0}", -inf},
                 {"{1.5} % {0.0}", nan},
                 {"{1} // {0.1}", 9},
                 {"{-7.5} % {2}", 0.5},
                 {"{7.5} // {-2}", -4},
                 {"{-8} ** {0.5}", nan},
                 {"{0} ** {-1}", inf},
                 {"1 / ceil({-0.5})", inf},
                 {"floor({-0.5})", -1},
                 {"sinh({800})", inf},
                 {"isnan(sin({1} / {0}))", 1},
                 {"not sqrt({-1})", 0},
                 {"sqrt({-1}) != sqrt({-1})", 1},
                 {"({7} if flag else {0.5}) // {0}", inf},
                 {"min({3}, sqrt({-1}), {2})", 2},
                 {"max(sqrt({-1}), sqrt({-1}))", -inf}});
}

TEST(Expressions, FunctionsAgreeWithTheCLibrary) {
  std::vector<Example> examples = {{"atan2({-1}, {-2})", std::atan2(-1, -2)},
                                   {"hypot({3e200}, {4e200})", 5e200},
                                   {"asin({0.3}) + 2 * acos({0.3})", std::asin(0.3) + 2 * std::acos(0.3)},
                                   {"log({7}) + 2 * log10({7})", std::log(7) + 2 * std::log10(7)}};
  std::vector<std::pair<std::string, double (*)(double)>> const functions = {
      {"sin", ::sin},   {"cos", ::cos},   {"tan", ::tan},     {"atan", ::atan}, {"sinh", ::sinh},
      {"cosh", ::cosh}, {"tanh", ::tanh}, {"asinh", ::asinh}, {"exp", ::exp}};
  for (auto const& [name, function] : functions)
    for (double const x : {-0.3, 2.5, -100.25})
      examples.push_back({name + "({" + std::to_string(x) + "})", function(x)});
  expect_values(examples, 1e-15);
}

TEST(Expressions, GeneratorsSkipNaNAndMayNest) {
  expect_values({{"min(p.x for p in P)", -1.5},
                 {"max(p.x for p in P)", 3},
                 {"min(e.x for e in E)", inf},
                 {"max(p.x for p in P if p.n > 9)", -inf},
                 {"sum(p.x for p in P)", nan},
                 {"sum(p.n for p in P) // 2", 3},
                 {"sum(p.n > 0 for p in P)", 2},
                 {"any(e.x > 0 for e in E) + 2 * all(e.x > 0 for e in E)", 2},
                 {"sum(a.n * 10 + b.n for a, b in combinations(P, 2))", 20 + 25 + 5},
                 {"sum(1 for a, b, c in product(P, P, P) if a.index != c.index)", 18},
                 {"sum(sum(q.n < p.n for q in P) * p.n for p in P)", 2 + 10},
                 {"sum(sum(p.n for p in P) for p in P)", 21},
                 {"sum(1e16 if p.index == 0 else 1.0 for p in P) - 1e16", 0},
                 {"P[len(P) - 1].n + P[P[1].n].index", 5}});
}

TEST(Expressions, OnlyWhatPythonEvaluatesCanBeUndefined) {
  expect_values({{"len(E) == 0 or E[0].x < 20", 1},
                 {"len(E) > 0 and E[0].x < 20", 0},
                 {"{1} if flag else {1} // {0}", 1},
                 {"{2} < {1} < {1} // {0}", 0},
                 {"any(10 // p.n == 5 for p in P)", 1},
                 {"all(10 // p.n == 2 for p in P)", 0},
                 {"sum(10 // p.n for p in P if p.n != 0)", 7}});
  for (char const* expression :
       {"E[0].x > 20", "not E[0].x > 20", "P[3].x", "P[{0} - 1].x", "{1} // {0}", "{1} % {0}", "{1} << {64}",
        "{1} >> {-1}", "E[0].x > 0 or True", "0 * ({1} // {0})", "1 if {1} // {0} else 1",
        "sum(10 // p.n for p in P)", "any(10 // p.n == 2 for p in P)", "all(10 // p.n > 0 for p in P)",
        "min(1 for p in P if P[p.n].n >= 0)"})
    for (bool const from_branches : {false, true}) {
      auto const [value, defined] = evaluate(expression, from_branches);
      EXPECT_TRUE(!defined && std::isnan(value)) << expression;
    }
}

TEST(Expressions, DeltaPhiWrapsAnyAngle) {
  double const pi = std::acos(-1.0);
  for (double const angle : {0.25, 3.5, -3.5, 8.9, 9.5, -100.0}) {
    double const score =
        run_line("minimize = 'delta_phi(A, B)'", R"({"B_phi": 0, "A_phi": )" + std::to_string(angle) + "}")
            .best.at(0)
            .score;
    EXPECT_NEAR(score, std::remainder(angle, 2 * pi), 1e-13);
  }
}

}  // namespace
}  // namespace locus::trigger::test
