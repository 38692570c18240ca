simwarp_gtest(formalisms_test simwarp_formalisms simwarp_test_support)
if(SIMWARP_PROGRAM)
  simwarp_add_test(formalisms_examples
    ${Python3_EXECUTABLE} ${CMAKE_CURRENT_SOURCE_DIR}/examples_test.py $<TARGET_FILE:simwarp_program>)
endif()
