simwarp_test_program(mpi_tests SOURCES mpi_tests.cpp LIBRARIES simwarp_test_support)
foreach(ranks 2 3 4 8)
  simwarp_add_test(kernel_on_${ranks}_ranks ${MPIEXEC_EXECUTABLE} -n ${ranks} $<TARGET_FILE:mpi_tests>)
endforeach()
simwarp_add_test(kernel_on_32_ranks
  ${MPIEXEC_EXECUTABLE} -n 32 $<TARGET_FILE:mpi_tests> --gtest_filter=*RandomModels*)
simwarp_add_test(kernel_over_tcp
  ${CMAKE_COMMAND} -E env OMPI_MCA_btl=tcp,self OMPI_MCA_pml=ob1 SIMWARP_SHARING_RANKS=1
  ${MPIEXEC_EXECUTABLE} -n 3 $<TARGET_FILE:mpi_tests>)
simwarp_add_test(kernel_as_on_two_machines
  ${CMAKE_COMMAND} -E env SIMWARP_SHARING_RANKS=2
  ${MPIEXEC_EXECUTABLE} -n 4 $<TARGET_FILE:mpi_tests> --gtest_filter=*RandomModels*:*Lookahead*)

simwarp_test_program(faulty-model SOURCES faulty_model.cpp)
simwarp_add_test(crashes_and_stalls
  ${Python3_EXECUTABLE} ${CMAKE_CURRENT_SOURCE_DIR}/faults_test.py $<TARGET_FILE:faulty-model>)

simwarp_add_test(memory_limit
  ${Python3_EXECUTABLE} ${CMAKE_CURRENT_SOURCE_DIR}/memory_limit_test.py $<TARGET_FILE:simwarp_program>)
set_tests_properties(memory_limit PROPERTIES SKIP_RETURN_CODE 77)

if(SIMWARP_SOAK_TESTS)
  simwarp_add_test(batch_past_the_count_limit
    ${MPIEXEC_EXECUTABLE} -n 2 $<TARGET_FILE:mpi_tests> --gtest_also_run_disabled_tests --gtest_filter=*DISABLED*)
endif()
