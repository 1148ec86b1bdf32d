target_sources(locus_trigger_driver PRIVATE
  file_list.cpp
  ranks.cpp
  run.cpp
  shares.cpp)
