target_sources(locus_trigger_driver PRIVATE
  branch_choice.cpp
  clashes.cpp
  collector.cpp
  columns.cpp
  decision_file.cpp
  merge_files.cpp
  ordered_blocks.cpp
  outputs.cpp
  record.cpp)
target_link_libraries(locus_trigger_driver PRIVATE nlohmann_json::nlohmann_json)
# These run once for each file, and take longer to optimise than that could ever save.
set_source_files_properties(branch_choice.cpp clashes.cpp merge_files.cpp record.cpp
  TARGET_DIRECTORY locus_trigger_driver PROPERTIES COMPILE_OPTIONS -O1)
