# What the programs need to run under a sanitizer. SKEP_SANITIZER is `address` or `thread`.
add_library(sanitizer_options OBJECT ${SKEP_SANITIZER}_options.cpp)
set(is_program $<STREQUAL:$<TARGET_PROPERTY:TYPE>,EXECUTABLE>)
target_link_libraries(skep_base INTERFACE $<${is_program}:$<TARGET_OBJECTS:sanitizer_options>>)

if(SKEP_SANITIZER STREQUAL thread)
  add_library(own_accesses OBJECT own_accesses.cpp)
  target_link_libraries(skep_base INTERFACE $<TARGET_OBJECTS:own_accesses>)
  target_link_options(skep_base INTERFACE
    LINKER:--wrap=__tsan_memcpy,--wrap=__tsan_memmove,--wrap=__tsan_memset,--wrap=_ZdlPvm)
endif()

# These take the place of functions of DuckDB, which is not instrumented.
add_library(engine_hooks OBJECT engine_memory.cpp)
if(SKEP_SANITIZER STREQUAL thread)
  target_sources(engine_hooks PRIVATE engine_tasks.cpp)
  target_compile_options(engine_hooks PRIVATE -fno-access-control)
  target_link_libraries(engine_hooks PRIVATE duckdb)
endif()
target_link_libraries(skep_duck INTERFACE $<TARGET_OBJECTS:engine_hooks>)

# The Python package loads only into an interpreter that holds the sanitizer's runtime.
find_package(Python3 REQUIRED COMPONENTS Interpreter Development.Embed)
add_executable(python python.cpp)
target_link_libraries(python PRIVATE skep_base Python3::Python)

if(SKEP_SANITIZER STREQUAL address)
  skep_allow_any_thrift_type(skep_metastore metastore_test skep-serve)
endif()
