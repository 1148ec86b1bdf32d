# Installs the build in BUILD, builds this folder's project against it, and runs both programs.
set(work ${BUILD}/consumer)
file(REMOVE_RECURSE ${work})

function(run)
  execute_process(COMMAND ${ARGV} COMMAND_ERROR_IS_FATAL ANY)
endfunction()

run(${CMAKE_COMMAND} --install ${BUILD} --prefix ${work}/prefix OUTPUT_QUIET)
run(${CMAKE_COMMAND} -S ${CMAKE_CURRENT_LIST_DIR} -B ${work}/build -DCMAKE_PREFIX_PATH=${work}/prefix
  -DCMAKE_CXX_COMPILER=${COMPILER} -DCMAKE_CXX_FLAGS=${FLAGS})
run(${CMAKE_COMMAND} --build ${work}/build)
run(${work}/build/consumer)
run(${work}/prefix/bin/locus-trigger check ${work}/prefix/${DATADIR}/locus/menus/demo.toml)

# PLAIN names the C and Fortran programs that this build must support; LAUNCHER starts two ranks.
if(PLAIN)
  run(${CMAKE_COMMAND} -S ${CMAKE_CURRENT_LIST_DIR}/plain -B ${work}/plain -DCMAKE_PREFIX_PATH=${work}/prefix OUTPUT_QUIET)
  run(${CMAKE_COMMAND} --build ${work}/plain)
endif()
foreach(program IN LISTS PLAIN)
  run(${LAUNCHER} ${work}/plain/${program})
endforeach()
file(REMOVE_RECURSE ${work})
