# Each source is a model program, optimised as users' models are. They keep 64-bit ids and draws in ints, as users do.
file(GLOB sources CONFIGURE_DEPENDS *.cpp)
foreach(source IN LISTS sources)
  cmake_path(GET source STEM name)
  string(REPLACE _ - name ${name})
  simwarp_test_program(${name} SOURCES ${source})
  target_compile_options(${name} PRIVATE $<$<CONFIG:Release>:-O3> -Wno-conversion -Wno-unused-but-set-variable)
endforeach()
