file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cpp)
simwarp_model_library(simwarp_balancing ${sources})
target_link_libraries(simwarp_balancing PUBLIC simwarp_line)

# The solver is a unit of its own, so that its pieces can be inlined into each other.
set_target_properties(simwarp_balancing PROPERTIES UNITY_BUILD ON UNITY_BUILD_MODE GROUP)
set_source_files_properties(${sources} PROPERTIES UNITY_GROUP balancing)
list(FILTER sources INCLUDE REGEX "/solver/[^/]+$")
set_source_files_properties(${sources} PROPERTIES UNITY_GROUP solver)
