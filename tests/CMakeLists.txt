# Thrift's own code puts any number of a message in its enums, for the type of a field or of an
# exception, and only then looks at it.
function(skep_allow_any_thrift_type)
  foreach(target ${ARGN})
    get_target_property(sources ${target} SOURCES)
    list(FILTER sources INCLUDE REGEX
      "/(generated/.*|opaque|connection|thrift/client|call|metastore/arguments|scripted_server)\\.cpp$")
    set_property(SOURCE ${sources} TARGET_DIRECTORY ${target}
      APPEND PROPERTY COMPILE_OPTIONS -fno-sanitize=enum)
  endforeach()
endfunction()

add_subdirectory(contract)
add_subdirectory(fuzz)
if(SKEP_SANITIZER)
  add_subdirectory(sanitizers)
endif()

file(GLOB sql_runner CONFIGURE_DEPENDS sql/runner/*.cpp)
skep_test(sql SOURCES ${sql_runner} USES skep_session)
target_compile_definitions(sql_test PRIVATE SKEP_TESTS_DIR="${CMAKE_CURRENT_SOURCE_DIR}")

if(BUILD_TESTING)
  add_executable(crash_driver crash/driver/faults.cpp crash/driver/faulty_transactions.cpp
    crash/driver/main.cpp)
  target_include_directories(crash_driver PRIVATE ${CMAKE_CURRENT_SOURCE_DIR})
  skep_build_as(crash_driver cold)
  target_link_libraries(crash_driver PRIVATE skep_session)
endif()
