# The options of our own targets. None of them reaches a user's code.
function(simwarp_compile_options target)
  target_compile_options(${target} PRIVATE
    -Wall -Wextra -Wpedantic -Wshadow -Wconversion -Wno-sign-conversion -Wnon-virtual-dtor -Woverloaded-virtual
    -Wno-missing-field-initializers
    $<$<BOOL:${SIMWARP_WERROR}>:-Werror>
    # GCC 12 sees overlaps and overflows in std::string and std::vector that are not there.
    $<$<CXX_COMPILER_ID:GNU>:-Wno-restrict -Wno-stringop-overflow -Wno-array-bounds>
    # In a unity batch GCC takes our sources for headers, and their file-local types for a mistake.
    $<$<CXX_COMPILER_ID:GNU>:-Wno-subobject-linkage>
    # GCC is quicker if it collects its garbage only once it holds a gigabyte.
    $<$<CXX_COMPILER_ID:GNU>:--param=ggc-min-heapsize=1000000>)
  # Under sanitizers, optimising takes longer than it saves for code that a test hardly runs.
  if(target IN_LIST SIMWARP_UNOPTIMISED_TARGETS)
    target_compile_options(${target} PRIVATE -O0)
  endif()
endfunction()

# simwarp_optimise_less(LEVEL TARGET...): for code in which a run spends little time, so that a build takes less.
function(simwarp_optimise_less level)
  foreach(target IN LISTS ARGN)
    target_compile_options(${target} PRIVATE $<$<CONFIG:Release>:-O${level}>)
  endforeach()
endfunction()
