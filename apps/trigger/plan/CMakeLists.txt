target_sources(locus_trigger_host PRIVATE
  dataflow.cpp
  lowering.cpp
  program.cpp
  registers.cpp
  rows.cpp
  tables.cpp)
