target_sources(locus_trigger_driver PRIVATE
  best_rows.cpp
  bitmaps.cpp
  compare.cpp
  counter.cpp
  cut_flows.cpp
  event_probe.cpp
  explain.cpp
  line_inquiry.cpp
  mentions.cpp
  operands.cpp
  overlaps.cpp
  scans.cpp
  steps.cpp
  study.cpp
  tallies.cpp)

# They only prepare a pass, and compile quicker so.
set_source_files_properties(cut_flows.cpp event_probe.cpp explain.cpp line_inquiry.cpp mentions.cpp operands.cpp
  scans.cpp steps.cpp TARGET_DIRECTORY locus_trigger_driver PROPERTIES COMPILE_OPTIONS -O1)
