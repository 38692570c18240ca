if(NOT SIMWARP_PROGRAM)
  return()
endif()
foreach(group serial plant files experiments)
  simwarp_add_test(line_cases_${group}
    ${Python3_EXECUTABLE} ${CMAKE_CURRENT_SOURCE_DIR}/check $<TARGET_FILE:simwarp_program> ${group})
endforeach()
foreach(group routes orders people batches paced questions)
  simwarp_add_test(line_cases_${group} ${Python3_EXECUTABLE} ${CMAKE_CURRENT_SOURCE_DIR}/check
    $<TARGET_FILE:simwarp_program> --cases ${CMAKE_CURRENT_SOURCE_DIR}/shop-cases.toml ${group})
endforeach()
foreach(group ties defaults reading designs walking moving sequence vehicles choices)
  simwarp_add_test(line_cases_${group} ${Python3_EXECUTABLE} ${CMAKE_CURRENT_SOURCE_DIR}/check
    $<TARGET_FILE:simwarp_program> --cases ${CMAKE_CURRENT_SOURCE_DIR}/assembly-cases.toml ${group})
endforeach()
foreach(group window books logs slips headers)
  simwarp_add_test(line_cases_${group} ${Python3_EXECUTABLE} ${CMAKE_CURRENT_SOURCE_DIR}/check
    $<TARGET_FILE:simwarp_program> --cases ${CMAKE_CURRENT_SOURCE_DIR}/input-cases.toml ${group})
endforeach()
foreach(group combined refused)
  simwarp_add_test(line_cases_${group} ${Python3_EXECUTABLE} ${CMAKE_CURRENT_SOURCE_DIR}/check
    $<TARGET_FILE:simwarp_program> --cases ${CMAKE_CURRENT_SOURCE_DIR}/combined-cases.toml ${group})
endforeach()
