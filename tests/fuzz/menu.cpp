// Any text as a menu: it is parsed, checked, lowered to a program, and run on a few events.

#include <locus/trigger/error.hpp>
#include <locus/trigger/memory_events.hpp>
#include <locus/trigger/run.hpp>

#include <cctype>
#include <cmath>

#include "fuzzing.hpp"

namespace {

using namespace locus::fuzz;
using namespace locus::trigger;

Input four_events() {
  std::vector<int> const muons{0, 2, 2, 3, 6}, jets{0, 4, 4, 6, 7};
  MemoryEvents events(4);
  events.add_numbers(1, 1).add("luminosityBlock", std::vector<std::uint32_t>{1, 2, 3, 4});
  events.add("ODIN_words", std::vector<std::uint32_t>(23, 7), std::vector{0, 10, 10, 20, 23});
  events.add("MET_pt", std::vector{20.0, 0.0, HUGE_VAL, 5.0})
      .add("MET_phi", std::vector{0.F, 1.F, -3.F, NAN});
  events.add("flag", std::vector{true, false, true, true});
  for (char const* branch : {"Muon_pt", "Muon_eta", "Muon_phi", "Muon_mass"})
    events.add(branch, std::vector{3.F, 3.F, NAN, 0.F, -1.F, 25.F}, muons);
  events.add("Muon_charge", std::vector<std::int8_t>{1, -1, 1, 1, -1, 1}, muons);
  events.add("Muon_jet", std::vector<std::int64_t>{0, 3, -1, INT64_MIN, INT64_MAX, 0}, muons);
  for (char const* branch : {"Jet_px", "Jet_py", "Jet_pz", "Jet_energy"})
    events.add(branch, std::vector{40.0, -2.0, 0.0, 1e300, 7.0, 7.0, -HUGE_VAL}, jets);
  return events.finish();
}

/// A piece of `text` around a random byte, whose ends are those of the text or follow `is_within`.
template <class Within>
std::pair<std::size_t, std::size_t> some_run(std::string const& text, Mutation& mutation, Within is_within) {
  std::size_t begin = mutation.below(text.size()), end = begin;
  while (begin > 0 && is_within(text[begin - 1])) --begin;
  while (end < text.size() && is_within(text[end])) ++end;
  return {begin, end - begin};
}

}  // namespace

// Most changes stay within a string, or toml++ would get all the attention.
extern "C" std::size_t LLVMFuzzerCustomMutator(std::uint8_t* data, std::size_t size, std::size_t max_size,
                                               unsigned seed) {
  Mutation mutation(data, size, max_size, seed);
  if (size == 0 || mutation.one_in(8)) return LLVMFuzzerMutate(data, size, max_size);
  std::string& text = mutation.bytes;
  auto const some_string = [&] {
    return some_run(text, mutation, [](char c) { return c != '"' && c != '\n'; });
  };
  auto const some_word = [&] {
    return some_run(text, mutation,
                    [](unsigned char c) { return std::isalnum(c) != 0 || c == '_' || c == '.'; });
  };
  auto const copy_of = [&](auto piece) { return text.substr(piece.first, piece.second); };
  bool const is_whole = mutation.one_in(3);
  auto const [begin, length] = is_whole ? some_string() : some_word();
  text.replace(begin, length,
               is_whole             ? Mutation::mutated(text.substr(begin, length))
               : mutation.one_in(2) ? copy_of(some_word())
                                    : "(" + copy_of(some_string()) + ")");
  return mutation.finish();
}

extern "C" int LLVMFuzzerTestOneInput(std::uint8_t const* data, std::size_t size) {
  start_kokkos();
  static std::vector<Input> const inputs{four_events()};
  std::string const text(text_of(data, size));
  // A menu that names a list of luminosity blocks would have any file of the machine read.
  for (std::size_t at = 0; (at = text.find("good_lumi", at)) != std::string::npos; ++at)
    if (text.compare(at, 13, "good_lumi = {") != 0 && text.compare(at, 10, "good_lumi(") != 0) return 0;
  try {
    Menu const menu = Menu::from_text(text, "menu.toml");
    if (size % 4 == 0) menu.check();
    RunOptions options;
    options.find_best = size % 2 == 1;
    options.studies.cut_flow = size % 5 == 0;
    require(run(menu, inputs, options).events == 4, "all events are counted");
  } catch (Error const& error) {
    require(std::string_view(error.what()).find("menu.toml") != std::string::npos,
            "a refusal names the menu");
  }
  return 0;
}
