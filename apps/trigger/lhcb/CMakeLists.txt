target_sources(locus_trigger_host PRIVATE
  routing_bits.cpp)
target_sources(locus_trigger_driver PRIVATE
  mdf_output.cpp
  reports.cpp)
target_link_libraries(locus_trigger_driver PRIVATE nlohmann_json::nlohmann_json tomlplusplus::tomlplusplus)
# <regex> and the JSON are slow to compile, and are used once in a run.
set_source_files_properties(routing_bits.cpp reports.cpp DIRECTORY .. PROPERTIES COMPILE_OPTIONS -O1)
