#include "engine/backend.hpp"
#include "harness.hpp"
#include "rows.hpp"
#include "selection_timer.hpp"

#include <locus/trigger/error.hpp>

#include <cstdio>
#include <cstdlib>
#include <set>

namespace locus::trigger::bench {
namespace {

namespace fs = std::filesystem;
using namespace locus::bench;
using locus::bench::Row;

// The loop times itself around each batch, and says so on standard error.
double seconds_in_loop(fs::path const& loop, fs::path const& file) {
  setenv("LOCUS_PEER", loop.c_str(), 1);
  setenv("LOCUS_EVENTS", file.c_str(), 1);
  std::unique_ptr<std::FILE, int (*)(std::FILE*)> const said(
      popen(R"("$LOCUS_PEER" "$LOCUS_EVENTS" 2>&1 >/dev/null)", "r"), &pclose);
  double seconds = 0;
  if (!said || std::fscanf(said.get(), "compute %lf", &seconds) != 1)
    throw Error(loop.string() + " gave no time");
  return seconds;
}

std::vector<Input> copies_of(fs::path const& file, std::int64_t events) {
  Input const input{file, open_event_file(file)};
  return std::vector<Input>((events + input.file->events() - 1) / input.file->events(), input);
}

void add_gpu_rows(std::string const& name, Menu const& menu, fs::path const& file, Answer answer) {
  for (bool const is_resident : {true, false})
    add_row(name + (is_resident ? "/resident" : "/from-host"), [=]() -> Row {
      std::vector<Input> const inputs = copies_of(file, 12'000'000);
      SelectionTimer const timer(menu, inputs, answer);
      double const at_30_mhz = static_cast<double>(inputs.size() * inputs[0].file->events()) / 30e6;
      return {0,
              {{"locus", is_resident ? timer.resident() : timer.from_host_memory()}, {"LHC", at_30_mhz}},
              {{"LHC", is_resident ? 4 : 2}}};
    });
}

void add_selection_rows(fs::path const& folder, fs::path const& file) {
  Menu const menu = Menu::from_file(folder / "hlt32.toml");
  for (auto const& [word, answer] : {std::pair("counts", Answer::counts), std::pair("best", Answer::best),
                                     std::pair("kept", Answer::kept)}) {
    std::string const name = "trigger/hlt32/" + file.stem().string() + '/' + word;
    if (backend::is_gpu())
      add_gpu_rows(name, menu, file, answer);
    else if (fs::path const loop = folder / "hlt32_loop"; fs::exists(loop))
      add_row(name, [=, answer = answer]() -> Row {
        double const own = SelectionTimer(menu, copies_of(file, 1), answer).as_read().selecting;
        return {0, {{"locus", own}, {"loop", seconds_in_loop(loop, file)}}, {{"loop", 2}}};
      });
  }
}

void add_whole_runs(fs::path const& program, fs::path const& folder, fs::path const& file, bool is_busy) {
  std::string const name = "trigger/hlt32/" + file.filename().string();
  fs::path const menu = folder / "hlt32.toml";
  auto const run = [=](char const* called, char const* threads) {
    return command(called, {program, "run", menu, file, "--threads", threads});
  };
  for (auto const& [peer, called] :
       {std::pair("hlt32_loop", "read+loop"), std::pair("hlt32_rdf", "RDataFrame")})
    if (fs::exists(folder / peer) && (file.extension() == ".root" || peer == std::string("hlt32_loop")))
      add_race(name + '/' + called, [=, peer = command(called, {folder / peer, file})] {
        return Race{0, {run("locus", "1"), peer}, {{"read+loop", is_busy ? 1.4 : 1}, {"RDataFrame", 3}}};
      });
  add_row(name + "/2-threads", [=] {
    Row row = time_race(
        {0,
         {run("locus", "2"), run("1 thread", "1"), command("start", {program, "check", menu, file})},
         {{"1 thread", 1.8}}});
    double const start = row.timings.back().seconds;
    row.timings.pop_back();
    for (Timing& timing : row.timings) timing.seconds -= start;
    return row;
  });
}

}  // namespace

void add_hlt32_rows(fs::path const& program, fs::path const& folder) {
  for (fs::path const& file : std::set<fs::path>(fs::directory_iterator(folder), {})) {
    std::string const name = file.filename();
    bool const is_busy = name.rfind("busy.", 0) == 0;
    if (!is_busy && name.rfind("light.", 0) != 0) continue;
    if (file.extension() == ".parquet") add_selection_rows(folder, file);
    add_whole_runs(program, folder, file, is_busy);
  }
}

}  // namespace locus::trigger::bench
