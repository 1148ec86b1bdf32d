// Runs a menu from a program, on generated events, and checks it against what was planted in them.

#include <locus/locus.hpp>
#include <locus/trigger/generate.hpp>
#include <locus/trigger/run.hpp>

#include <iostream>

int main(int argc, char** argv) try {
  namespace trigger = locus::trigger;
  Kokkos::ScopeGuard const kokkos(argc, argv);

  auto const menu = trigger::Menu::from_text(R"toml(
    [[line]]
    name = "Planted"
    when = "Truth_process == 1"

    [[line]]
    name = "Found"
    for = "a, b in combinations(Muon, 2)"
    cut = "Truth_process == 1 and a.charge != b.charge and abs(mass(a, b) - Truth_mass) < 10"
  )toml");
  // For files: trigger::open_inputs(menu, {"a.root", "b.parquet"})
  trigger::Input const input{"generated events", trigger::generate_events_in_memory({})};
  trigger::Result const result = trigger::run(menu, {input});
  trigger::write_table(result, std::cout);

  // Some of the Z bosons' muons leave along the beam, but no more than that is lost.
  return result.lines[0].passed > 0 && 2 * result.lines[1].passed > result.lines[0].passed ? 0 : 1;
} catch (std::exception const& error) {
  std::cerr << error.what() << '\n';
  return 2;
}
