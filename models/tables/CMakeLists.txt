find_package(tomlplusplus REQUIRED)
find_library(XXHASH_LIBRARY xxhash REQUIRED)
find_path(CSV_INCLUDE_DIR csv.h REQUIRED)
find_library(CSV_LIBRARY csv REQUIRED)
find_package(EXPAT REQUIRED)
# Debian's CMake files for libzip ask for its command-line tools too.
find_path(ZIP_INCLUDE_DIR zip.h REQUIRED)
find_library(ZIP_LIBRARY zip REQUIRED)

simwarp_model_layer(simwarp_tables tables
  USES tomlplusplus::tomlplusplus ${XXHASH_LIBRARY} ${CSV_LIBRARY} ${ZIP_LIBRARY} EXPAT::EXPAT)
target_include_directories(simwarp_tables SYSTEM PRIVATE ${XXHASH_INCLUDE_DIR} ${CSV_INCLUDE_DIR} ${ZIP_INCLUDE_DIR})
simwarp_optimise_less(2 simwarp_tables)
