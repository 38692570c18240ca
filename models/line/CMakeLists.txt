find_package(tomlplusplus REQUIRED)
find_library(XXHASH_LIBRARY xxhash REQUIRED)
find_path(CSV_INCLUDE_DIR csv.h REQUIRED)
find_library(CSV_LIBRARY csv REQUIRED)
find_package(EXPAT REQUIRED)
# Debian's CMake files for libzip ask for its command-line tools too.
find_path(ZIP_INCLUDE_DIR zip.h REQUIRED)
find_library(ZIP_LIBRARY zip REQUIRED)

file(GLOB sources CONFIGURE_DEPENDS
  *.cpp input/*.cpp input/workbook/*.cpp survey/*.cpp
  layout/*.cpp floor/*.cpp shop/*.cpp results/*.cpp report/*.cpp)
simwarp_model_library(simwarp_line ${sources})
target_include_directories(simwarp_line SYSTEM PRIVATE ${XXHASH_INCLUDE_DIR} ${CSV_INCLUDE_DIR} ${ZIP_INCLUDE_DIR})
target_link_libraries(simwarp_line
  PRIVATE tomlplusplus::tomlplusplus ${XXHASH_LIBRARY} ${CSV_LIBRARY} ${ZIP_LIBRARY} EXPAT::EXPAT)

# Each folder is compiled as one unit, which lets the pieces of the floor be inlined into each other.
set_target_properties(simwarp_line PROPERTIES UNITY_BUILD ON UNITY_BUILD_MODE GROUP)
foreach(source IN LISTS sources)
  cmake_path(GET source PARENT_PATH folder)
  cmake_path(GET folder FILENAME folder)
  set_source_files_properties(${source} PROPERTIES UNITY_GROUP ${folder})
endforeach()

add_subdirectory(experiments)
