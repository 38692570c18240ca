simwarp_test_program(simula-trace SOURCES script.cpp interpreter.cpp main.cpp)

set(check ${Python3_EXECUTABLE} ${CMAKE_CURRENT_SOURCE_DIR}/check_traces.py ${CMAKE_CURRENT_SOURCE_DIR}/cases.txt)
simwarp_add_test(simula_traces ${check} $<TARGET_FILE:simula-trace>)
simwarp_add_test(simula_traces_on_3_ranks
  ${check} ${MPIEXEC_EXECUTABLE} -n 3 $<TARGET_FILE:simula-trace> --check-rollback)
