#pragma once

// What the engine executes. It takes a few hundred events at a time. A *table* is a set of rows
// among them (events, muons, pairs that passed a cut), a *register* holds one value for each row of
// a table, and an instruction is one plain loop over those rows.

#include "menu/operations.hpp"

#include <cstdint>

namespace locus::trigger {

/// A row's number in its table.
using Row = std::int32_t;

/// Table 0 has a row for each event.
constexpr int event_table = 0;
constexpr int no_register = -1;

enum class Opcode : std::uint8_t {
  // Each writes `out[0]` for the rows of `table`.
  load,            // column `target`, widened; at rows in[0], if given
  fill,            // `constant`
  row_numbers,     //
  event_position,  //
  length,          // from offsets in[0]
  file_index,      // of rows in[0] (if given), in events in[1], from offsets in[2]
  element_row,     // of index in[0], in events in[1], from offsets in[2]; 0 if there is none
  operation,       // `op` on in[0] and in[1]; `constant` stands in for one that is not given
  sine_cosine,     // of in[0], into out[0] and out[1]
  choice,          // in[1] where in[0] holds, else in[2]
  search,          // how many of `constant` sorted ints, from `target` on, are at most in[0]
  gather_row,      // in[0], of table `other`, at rows in[1]
  gather_word,     //
  gather_vector,   //
  four_vector,     // from in[0] to in[3]
  vector_sum,      // in[0] at rows in[1], plus in[2] at rows in[3]
  mass,            // of that sum

  // Each runs on the events, and concerns the collection whose objects are the rows of `other`.
  open_collection,  // the file's collection `target`: its offsets
  owners,           // each object's event, from offsets in[0]
  offsets,          // from each object's event in[0]
  lay_out,          // a merged collection: its offsets, from the lengths in[0]

  // Each makes table `other` from `table`; out[0] says which row each new one comes from.
  filter,     // the rows where in[0] holds
  sort,       // by key in[0] within events in[1], whose offsets are in[2]; out[1] is scratch
  run_heads,  // the first row of each event, from events in[0]
  best_rows,  // the best row by score in[1] of each run that begins at in[0]

  // A loop over every row of `table` paired with objects of its event, a block of `other` at a time.
  begin_loop,  // events in[0], offsets in[1], only objects after in[2] if given; notes in out[0]
  next_block,  // those, and the notes in[3]; gives each row's origin and object, or goes to `target`
  jump,        // to instruction `target`

  accumulate,  // `reduction` of in[1] into in[2] at rows in[0]

  // The outputs, each numbered `target`.
  pass,    // a decision holds in events in[0], each row being a candidate
  record,  // its winners, of runs that begin at rows in[6] of `other`: events in[0], scores in[1], indices
           // in[2...]
  store,   // a value in[0]
  tally,   // a histogram of in[0], with weights in[1] if given
  count    // the rows are candidates that were tried
};

struct Instruction {
  static constexpr int most_inputs = 7;

  Opcode opcode{};
  Op op{};
  Reduction reduction{};
  bool maximize = false;
  std::int32_t table = 0;
  std::int32_t other = 0;
  std::int32_t target = 0;
  Word constant{};
  std::int32_t in[most_inputs] = {no_register, no_register, no_register, no_register,
                                  no_register, no_register, no_register};
  std::int32_t out[2] = {no_register, no_register};
};

/// How many registers in a row a four-vector takes.
constexpr int vector_registers = sizeof(FourVector) / sizeof(Int);

}  // namespace locus::trigger
