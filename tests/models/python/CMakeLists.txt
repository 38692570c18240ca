if(NOT SIMWARP_PROGRAM)
  return()
endif()
simwarp_add_test(python_package
  ${Python3_EXECUTABLE} -B ${CMAKE_CURRENT_SOURCE_DIR}/install_test.py $<TARGET_FILE:simwarp_program>)
set_tests_properties(python_package PROPERTIES SKIP_RETURN_CODE 77)
