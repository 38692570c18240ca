simwarp_gtest(balancing_test simwarp_balancing_trials)
target_sources(balancing_test PRIVATE ../line/plant_files.cpp)
set_target_properties(balancing_test PROPERTIES UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 0)

if(SIMWARP_PROGRAM)
  set(cases BalanceCommand)
  if(XLSXWRITER_LIBRARY)
    list(APPEND cases WrittenWorkbook)
  endif()
  simwarp_add_test(balancing_command
    ${Python3_EXECUTABLE} -B ${CMAKE_CURRENT_SOURCE_DIR}/command_test.py $<TARGET_FILE:simwarp_program> ${cases})
endif()
