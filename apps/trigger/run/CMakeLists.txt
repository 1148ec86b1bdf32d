target_sources(locus_trigger_driver PRIVATE
  run.cpp)
