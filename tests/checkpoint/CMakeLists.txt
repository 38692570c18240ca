simwarp_test_program(lasting-model SOURCES lasting_model.cpp)
simwarp_add_test(checkpoints
  ${Python3_EXECUTABLE} ${CMAKE_CURRENT_SOURCE_DIR}/checkpoint_test.py $<TARGET_FILE:lasting-model>)
simwarp_add_test(checkpoints_after_kills
  ${Python3_EXECUTABLE} ${CMAKE_CURRENT_SOURCE_DIR}/kill_test.py $<TARGET_FILE:cells> $<TARGET_FILE:simwarp_program>
  ${PROJECT_SOURCE_DIR}/scripts)
simwarp_add_test(chain_of_jobs
  ${Python3_EXECUTABLE} ${CMAKE_CURRENT_SOURCE_DIR}/chain_test.py ${PROJECT_SOURCE_DIR}/scripts/chain.slurm)

simwarp_test_program(recording-model SOURCES recording_model.cpp)
simwarp_add_test(finished_runs_and_records
  ${Python3_EXECUTABLE} ${CMAKE_CURRENT_SOURCE_DIR}/records_test.py $<TARGET_FILE:recording-model>)
