simwarp_gtest(line_test simwarp_line_reports simwarp_test_support GTest::gmock ${ZIP_LIBRARY})
target_include_directories(line_test SYSTEM PRIVATE ${ZIP_INCLUDE_DIR})
target_sources(line_test PRIVATE plant_files.cpp random_plant.cpp random_shop.cpp random_assembly.cpp parser_checks.cpp
  workbook_files.cpp)
target_compile_definitions(line_test PRIVATE PLANTS="${PROJECT_SOURCE_DIR}/models/plants"
  WORKBOOKS="${CMAKE_CURRENT_SOURCE_DIR}/workbooks")
set_target_properties(line_test PROPERTIES UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 0)

foreach(ranks 2 3 4)
  simwarp_add_test(line_on_${ranks}_ranks ${MPIEXEC_EXECUTABLE} ${MPIEXEC_NUMPROC_FLAG} ${ranks}
    $<TARGET_FILE:line_test> --gtest_filter=RandomPlants.RealRanksGiveTheSequentialFigures:Folding.*)
endforeach()

if(SIMWARP_PROGRAM)
  foreach(subject command shop)
    simwarp_add_test(line_${subject}
      ${Python3_EXECUTABLE} ${CMAKE_CURRENT_SOURCE_DIR}/${subject}_test.py $<TARGET_FILE:simwarp_program>)
  endforeach()
endif()
