# Each source is a model as a plain event loop, with no library, built as its writer would build it.
file(GLOB sources CONFIGURE_DEPENDS *.cpp)
foreach(source IN LISTS sources)
  cmake_path(GET source STEM name)
  add_executable(plain-${name} ${source})
  simwarp_compile_options(plain-${name})
  target_compile_features(plain-${name} PRIVATE cxx_std_20)
  target_compile_options(plain-${name} PRIVATE -O2 -Wno-conversion -Wno-shadow)
endforeach()
