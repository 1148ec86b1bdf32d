target_sources(locus_trigger_host PRIVATE
  json.cpp
  table.cpp)
