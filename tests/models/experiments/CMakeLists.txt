simwarp_gtest(search_tests simwarp_line_questions)

if(SIMWARP_PROGRAM)
  foreach(subject commands compare defaults designs kept_runs large levers logs map page replay routed stored)
    simwarp_add_test(experiment_${subject}
      ${Python3_EXECUTABLE} -B ${CMAKE_CURRENT_SOURCE_DIR}/${subject}_test.py $<TARGET_FILE:simwarp_program>)
  endforeach()
  set_tests_properties(experiment_map experiment_page experiment_replay PROPERTIES SKIP_RETURN_CODE 77)
endif()

if(SIMWARP_PROGRAM AND XLSXWRITER_LIBRARY)
  simwarp_add_test(experiment_workbook
    ${Python3_EXECUTABLE} -B ${CMAKE_CURRENT_SOURCE_DIR}/workbook_test.py $<TARGET_FILE:simwarp_program>)
endif()
