if(NOT SIMWARP_PROGRAM)
  return()
endif()
foreach(group serial plant files experiments)
  simwarp_add_test(line_cases_${group}
    ${Python3_EXECUTABLE} ${CMAKE_CURRENT_SOURCE_DIR}/check $<TARGET_FILE:simwarp_program> ${group})
endforeach()
