// What a line does with its candidates, on events written by hand.

#include "trigger/harness.hpp"

#include "engine/workspace.hpp"

#include <gmock/gmock.h>

namespace locus::trigger::test {
namespace {

// scikit-hep/uproot5#311
TEST(KnownMistakes, ALightLikeVectorHasMassZero) {
  LineResult const line = run_line("for = 'p in P'\ncut = 'p.mass < 1e-3'\nminimize = 'p.mass'",
                                   R"({"P": [{"px": 32.07181913680199, "py": -212.10064225436406,)"
                                   R"( "pz": -126.49557185391019, "energy": 249.0309493338232}]})");
  EXPECT_EQ(best_text(line), "[[0,[0],0.0]]");
}

// scikit-hep/awkward#3528
TEST(KnownMistakes, AMinimumMayBeNegative) {
  LineResult const line =
      run_line("for = 'p in P'\nminimize = 'p.x'", "{\"P_x\": [1.1, 2.1]}\n{\"P_x\": [1.2, 2.2, -3.2]}");
  EXPECT_EQ(best_text(line), "[[0,[0],1.1],[1,[2],-3.2]]");
}

// scikit-hep/awkward#1106
TEST(KnownMistakes, IndicesCountInTheFilesCollection) {
  std::string const event = R"({"P_x": [1, 2, 3, NaN, 4]})";
  EXPECT_EQ(best_text(run_line("for = 'p in P'\nmaximize = 'p.x'", event)), "[[0,[4],4.0]]");
  LineResult const narrowed = run_line(
      "for = 'p in Q'\nmaximize = 'p.x'\n[[object]]\nname = 'Q'\nfor = 'p in P'\ncut = 'not isnan(p.x)'",
      event);
  EXPECT_EQ(best_text(narrowed), "[[0,[4],4.0]]");
  EXPECT_EQ(narrowed.candidates, 4);
}

// scikit-hep/coffea#362
TEST(KnownMistakes, AnIndexStaysWithinItsEvent) {
  LineResult const line = run_line("for = 'j in Jet'\ncut = 'GenJet[j.genJetIdx].pt > 20'",
                                   R"({"Jet_genJetIdx": [0, 1, -1], "GenJet_pt": [30]}
                                      {"Jet_genJetIdx": [0], "GenJet_pt": [50]})");
  EXPECT_EQ(line.passed, 2);
  EXPECT_EQ(line.candidates, 2);
}

// scikit-hep/vector#498
TEST(KnownMistakes, MasslessObjectsCanBeAdded) {
  LineResult const line = run_line(
      "for = 'a, b in combinations(Photon, 2)'\nminimize = 'mass(a, b)'\n[input]\nmassless = ['Photon']",
      R"({"Photon_pt": [50, 50], "Photon_eta": [0, 0], "Photon_phi": [0, 3.141592653589793]})");
  ASSERT_EQ(line.passed, 1);
  EXPECT_NEAR(line.best[0].score, 100, 1e-9);
}

TEST(BestCandidate, TiesGoToTheFirstAndNaNComesLast) {
  std::string const events = R"({"P_x": [2, 1, 1, 2]}
                                {"P_x": [NaN, NaN]}
                                {"P_x": [NaN, Infinity, -Infinity]}
                                {"P_x": [0.0, -0.0]})";
  EXPECT_EQ(best_text(run_line("for = 'p in P'\nminimize = 'p.x'", events)),
            "[[0,[1],1.0],[1,[0],null],[2,[2],null],[3,[0],0.0]]");
  EXPECT_EQ(best_text(run_line("for = 'p in P'\nmaximize = 'p.x'", events)),
            "[[0,[0],2.0],[1,[0],null],[2,[1],null],[3,[0],0.0]]");
}

TEST(BestCandidate, AnUndefinedScoreRejectsNothing) {
  LineResult const line =
      run_line("for = 'p in P'\nmaximize = 'P[p.next].next'", R"({"P_next": [-1, 7, 0]})");
  EXPECT_EQ(line.candidates, 3);
  EXPECT_EQ(best_text(line), "[[0,[2],-1.0]]");
}

TEST(BestCandidate, SwappedObjectsTieExactly) {
  std::string const event =
      R"({"P_pt": [31.7, 44.3], "P_eta": [0.37, -1.9], "P_phi": [2.9, -0.77], "P_mass": [0.1, 0.1]})";
  for (std::string const score : {"mass(a, b)", "pt(a, b)", "mt(a, b)"})
    for (std::string const goal : {"minimize", "maximize"}) {
      std::string keys = "for = 'a, b in product(P, P)'\ncut = 'a.index != b.index'\n";
      keys.append(goal).append(" = '").append(score).append("'");
      EXPECT_THAT(best_text(run_line(keys, event)), testing::StartsWith("[[0,[0,1],"))
          << goal << ' ' << score;
    }
}

std::string numbered_objects(int count) {
  std::string list = "0";
  for (int i = 1; i < count; ++i) list += ',' + std::to_string(i);
  return R"({"P_x": [)" + list + "]}\n";
}

TEST(LargeEvents, AllQuadrupletsOfTwoHundredObjectsAreTried) {
  LineResult const line =
      run_line("for = 'a, b, c, d in combinations(P, 4)'\nminimize = 'abs(a.x - 150) + abs(d.x - 190)'",
               numbered_objects(5) + numbered_objects(200) + numbered_objects(4));
  EXPECT_EQ(line.candidates, 5 + 64684950 + 1);
  EXPECT_EQ(best_text(line), "[[0,[1,2,3,4],335.0],[1,[150,151,152,190],0.0],[2,[0,1,2,3],337.0]]");
}

TEST(LargeEvents, ACollectionMayOutgrowAChunk) {
  LineResult const line =
      run_line("for = 'p in P'\ncut = 'p.x % 2 == 1'\nmaximize = 'sum(q.x for q in P) + p.x'",
               numbered_objects(3) + numbered_objects(100000) + numbered_objects(2));
  EXPECT_EQ(line.candidates, 1 + 50000 + 1);
  EXPECT_EQ(best_text(line), "[[0,[1],4.0],[1,[99999],5000049999.0],[2,[1],2.0]]");
}

// The 4e14 quadruplets of the large event would never finish.
TEST(LargeEvents, AGuardSparesThemTheirCombinations) {
  std::string const events = numbered_objects(10000) + numbered_objects(4) + numbered_objects(3);
  std::string const any = "any(a.x < d.x for a, b, c, d in combinations(P, 4))";
  EXPECT_EQ(run_line("when = 'len(P) < 10 and " + any + "'", events).passed, 1);
  EXPECT_EQ(run_line("when = 'len(P) > 10 or " + any + "'", events).passed, 2);
  EXPECT_EQ(run_line("when = 'len(P) < 10'\nfor = 'a, b, c, d in combinations(P, 4)'", events).passed, 1);
}

// The rows that fill up a last vector hold what an earlier instruction left. The sanitizers watch these
// calls.
TEST(SpareRows, OverflowNothing) {
  Int const volatile lowest = INT64_MIN;
  EXPECT_EQ(chosen(lowest, 5, 5), 5);
  EXPECT_EQ(element_row(-1, lowest, 1), 0);
}

TEST(Files, MayDifferInTypesAndInWhatTheyStore) {
  Result const result = run_files("[[line]]\nname = 'L'\nfor = 'p in P'\nmaximize = 'p.pt'",
                                  {R"({"P_pt": [1, 7]})", "\n", R"({"P_px": [3.0], "P_py": [4.0]})",
                                   R"({"P": []})", R"({"P_pt": []})", R"({"P_pt": [2.5]})"});
  EXPECT_EQ(result.events, 5);
  EXPECT_EQ(best_text(result.lines[0]), "[[0,[1],7.0],[1,[0],5.0],[4,[0],2.5]]");
}

TEST(Files, ABatchMayHaveNoObjectOfACollection) {
  std::string const menu =
      "[[line]]\nname = 'L'\nwhen = 'x * 3 > 0'\n"
      "[[line]]\nname = 'M'\nwhen = 'P[0].flag and sqrt(x) > 0 and P[1].flag'";
  Result const result = run_text(menu, R"({"x": 1.5, "P_flag": []}
                                          {"x": 2.5, "P_flag": [true, true]}
                                          {"x": 3.5, "P_flag": []})",
                                 1);
  EXPECT_EQ(best_text(result.lines[1]), "[[1,[],null]]");
}

TEST(Files, MayHaveNoEvents) {
  Result const result = run_text("[[line]]\nname = 'L'\nfor = 'p in P'", "\n");
  EXPECT_EQ(result.events + result.accepted + result.lines.at(0).passed + result.lines[0].candidates, 0);
  EXPECT_EQ(best_text(result.lines[0]), "[]");
}

TEST(Names, AVariableHidesAConstantWhichHidesABranch) {
  std::string const event = R"({"x": 1, "y": 2, "P_v": [30], "M_v": 400})";
  EXPECT_EQ(best_text(run_line("for = 'M in P'\nminimize = 'x + y + M.v'\n[constants]\ny = 5000", event)),
            "[[0,[0],5031.0]]");
}

TEST(Names, AnAliasMayMakeASecondCollectionOfOneBranch) {
  LineResult const line =
      run_line("for = 'p, q in product(P, Q)'\nmaximize = 'p.x - q.y'\n[aliases]\nQ_y = 'P.x'",
               R"({"P": [{"x": 1}, {"x": 4}]})");
  EXPECT_EQ(best_text(line), "[[0,[1,0],3.0]]");
}

TEST(Scalers, DependOnTheEventNumberAndNotOnThePosition) {
  std::string forwards, backwards;
  constexpr int events = 4000;
  for (int i = 0; i < events; ++i) {
    forwards += R"({"run": 7, "event": )" + std::to_string(i) + "}\n";
    backwards += R"({"run": 7, "event": )" + std::to_string(events - 1 - i) + "}\n";
  }
  LineResult const first = run_line("prescale = 4\nminimize = 'event'", forwards);
  LineResult const second = run_line("prescale = 0.25\nminimize = 'event'", backwards);
  EXPECT_NEAR(first.passed, events / 4.0, 110);  // four standard deviations
  ASSERT_EQ(first.passed, second.passed);
  for (std::size_t i = 0; i < first.best.size(); ++i)
    EXPECT_EQ(first.best[i].score, second.best.rbegin()[i].score);
  EXPECT_EQ(run_line("prescale = 0", forwards).passed, 0);
}

}  // namespace
}  // namespace locus::trigger::test
