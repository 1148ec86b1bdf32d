#include "harness.hpp"
#include "rows.hpp"
#include "selection_timer.hpp"

#include <locus/trigger/generate.hpp>
#include <locus/trigger/memory_events.hpp>
#include <locus/trigger/run.hpp>

#include <algorithm>
#include <cmath>

namespace locus::trigger::bench {
namespace {

namespace fs = std::filesystem;
using namespace locus::bench;
using locus::bench::Row;

std::string extension() {
  std::vector<std::string> const formats = writable_formats();
  return std::count(formats.begin(), formats.end(), "parquet") > 0 ? ".parquet" : ".jsonl";
}

// Made when the first row asks for it.
fs::path events_in(fs::path const& scratch, Detector detector, std::int64_t events) {
  fs::path file =
      scratch / ((detector == Detector::cms ? "cms-" : "lhcb-") + std::to_string(events) + extension());
  if (!fs::exists(file)) generate_events(file, {events, 1, {}, 2, {}, detector});
  return file;
}

// No two are the same, and few share more than their loop.
Menu many_lines(int count) {
  std::string text;
  for (int k = 0; k < count; ++k) {
    std::string const limit = std::to_string(20 + k / 4);
    std::string const kinds[] = {
        "for = 'm in Muon'\nmaximize = 'm.pt'\ncut = 'abs(m.eta) < 2.4 and m.pt > " + limit,
        "for = 'a, b in combinations(Muon, 2)'\ncut = 'a.charge != b.charge and mass(a, b) > " + limit,
        "for = 'a, b in combinations(Jet, 2)'\nmaximize = 'mass(a, b)'\ncut = 'mass(a, b) > 400 and b.pt > " +
            limit,
        "when = 'sum(j.pt for j in Jet if j.pt > 30) > 10 * " + limit};
    text += "[[line]]\nname = 'L" + std::to_string(k) + "'\n" + kinds[k % 4] + "'\n";
  }
  return Menu::from_text(text);
}

// A run can go no faster than its file is read, so that is the measure.
void add_selection_rows(std::string const& name, Menu const& menu, fs::path const& scratch,
                        Detector detector) {
  for (std::int64_t const events : {1'001, 200'000})
    for (Answer const answer : {Answer::counts, Answer::best})
      add_row(
          "trigger/" + name + '/' + std::to_string(events) + (answer == Answer::counts ? "/counts" : "/best"),
          [=]() -> Row {
            auto const [selecting, reading] =
                SelectionTimer(menu, open_inputs(menu, {events_in(scratch, detector, events)}), answer)
                    .as_read();
            return {0, {{"locus", selecting}, {"reading", reading}}};
          });
}

std::int64_t heavy_quadruplets(std::vector<FourVector> const& jets) {
  std::int64_t count = 0;
  for (auto a = jets.begin(); a != jets.end(); ++a)
    for (auto b = a + 1; b != jets.end(); ++b)
      for (auto c = b + 1; c != jets.end(); ++c)
        for (auto d = c + 1; d != jets.end(); ++d)
          count += arithmetic::mass_from_square(square_of(*a + *b + *c + *d)) > 500 ? 1 : 0;
  return count;
}

Race one_event_of_200_jets() {
  std::vector<FourVector> jets(200);
  for (int k = 0; k < 200; ++k)
    jets[k] = {60 * std::cos(k), 60 * std::sin(k), 90 * std::sin(k * k), 110.0 + k % 50};
  MemoryEvents event(1);
  for (auto const& [name, part] :
       {std::pair("Jet_px", &FourVector::px), std::pair("Jet_py", &FourVector::py),
        std::pair("Jet_pz", &FourVector::pz), std::pair("Jet_energy", &FourVector::energy)}) {
    std::vector<double> values(jets.size());
    std::transform(jets.begin(), jets.end(), values.begin(), std::mem_fn(part));
    event.add(name, values, std::vector{0, 200});
  }
  Menu const menu = Menu::from_text(
      "[[line]]\nname = 'L'\nfor = 'a, b, c, d in combinations(Jet, 4)'\ncut = 'mass(a, b, c, d) > 500'");
  return {0,
          {{"locus", [menu, input = event.finish()] { keep(run(menu, {input})); }},
           {"loop", [jets] { keep(heavy_quadruplets(jets)); }}}};
}

void add_command_rows(fs::path const& program, fs::path const& menu, fs::path const& scratch) {
  using Words = std::vector<std::string>;
  auto const run = [=](char const* name, std::int64_t events, Words const& options) {
    Words words{program, "run", menu, events_in(scratch, Detector::lhcb, events)};
    words.insert(words.end(), options.begin(), options.end());
    return command(name, words);
  };
  for (auto const& [name, options] :
       std::map<std::string, Words>{{"decisions", {"--output", scratch / ("decisions" + extension())}},
                                    {"mdf", {"--output", scratch / "accepted.mdf"}},
                                    {"skim", {"--skim", scratch / ("skim" + extension())}},
                                    {"best", {"--json", scratch / "best.json", "--best"}},
                                    {"html", {"--html", scratch / "report.html"}},
                                    {"scan", {"--scan", "LOW_PT_MUON_MIN_PT=0:2000:100"}},
                                    {"cut-flow", {"--cut-flow"}}})
    add_race("trigger/command/" + name, [=, options = options] {
      return Race{0, {run("locus", 200'000, options), run("plain run", 200'000, {})}};
    });
  add_race("trigger/command/start", [=] {
    return Race{0, {run("locus", 1, {}), command("--version", {program, "--version"})}};
  });
}

}  // namespace

void add_generated_rows(fs::path const& program, fs::path const& menus, fs::path const& scratch) {
  add_selection_rows("demo", Menu::from_file(menus / "demo.toml"), scratch, Detector::cms);
  add_selection_rows("adl", Menu::from_file(menus / "adl.toml"), scratch, Detector::cms);
  add_selection_rows("500-lines", many_lines(500), scratch, Detector::cms);
  add_selection_rows("hlt1", Menu::from_file(menus / "hlt1.toml"), scratch, Detector::lhcb);
  add_race("trigger/200-jets", one_event_of_200_jets);
  add_command_rows(program, menus / "hlt1.toml", scratch);
}

}  // namespace locus::trigger::bench
