target_sources(locus_trigger_driver PRIVATE
  best_rows.cpp
  study.cpp)
