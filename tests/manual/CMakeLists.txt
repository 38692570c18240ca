simwarp_add_test(manual_links ${Python3_EXECUTABLE} -B ${CMAKE_CURRENT_SOURCE_DIR}/links_test.py)
if(SIMWARP_PROGRAM)
  simwarp_add_test(manual_commands
    ${Python3_EXECUTABLE} -B ${CMAKE_CURRENT_SOURCE_DIR}/commands_test.py $<TARGET_FILE:simwarp_program>)
endif()
