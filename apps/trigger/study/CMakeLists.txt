target_sources(locus_trigger_driver PRIVATE
  best_rows.cpp
  bitmaps.cpp
  counter.cpp
  cut_flows.cpp
  overlaps.cpp
  scans.cpp
  steps.cpp
  study.cpp
  tallies.cpp)
