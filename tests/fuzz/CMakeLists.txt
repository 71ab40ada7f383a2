# Any build compiles the fuzzers, so that they are linted and keep up with the code. Only the preset
# `fuzz` makes programs of them.
string(FIND "${CMAKE_CXX_FLAGS}" -fsanitize=fuzzer-no-link found)
string(COMPARE NOTEQUAL ${found} -1 is_fuzzing)

function(skep_fuzz_library name kind)
  cmake_parse_arguments(PARSE_ARGV 2 arg "" "" "SOURCES;USES")
  add_library(${name} ${kind} ${arg_SOURCES})
  target_include_directories(${name} PRIVATE ${PROJECT_SOURCE_DIR}/tests ${PROJECT_SOURCE_DIR}/apps)
  target_link_libraries(${name} PUBLIC ${arg_USES})
  if(is_fuzzing)
    skep_build_as(${name} hot)
  else()
    skep_build_as(${name} cold)
  endif()
endfunction()

# skep_fuzzer(NAME [SOURCES source...] [BORROWS source...] USES target...)
#
# It borrows single sources of the layers that it does not link.
function(skep_fuzzer name)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "" "SOURCES;BORROWS;USES")
  skep_fuzz_library(${name}_targets OBJECT SOURCES ${name}_fuzzer.cpp ${arg_SOURCES}
    USES fuzz_entry ${arg_USES})
  if(NOT is_fuzzing)
    return()
  endif()
  list(TRANSFORM arg_BORROWS PREPEND ${PROJECT_SOURCE_DIR}/)
  add_executable(${name}_fuzzer ${arg_BORROWS} $<TARGET_OBJECTS:fuzz_entry>)
  skep_build_as(${name}_fuzzer cold)
  target_include_directories(${name}_fuzzer PRIVATE ${PROJECT_SOURCE_DIR}/apps)
  target_link_libraries(${name}_fuzzer PRIVATE ${name}_targets -fsanitize=fuzzer)
  add_dependencies(fuzzers ${name}_fuzzer)
endfunction()

if(is_fuzzing)
  # Few of its many files parse anything, and optimizing them would add minutes to a first build.
  skep_build_as(skep_table cold)
endif()

add_custom_target(fuzzers)
skep_fuzz_library(fuzz_entry OBJECT SOURCES fuzzer.cpp USES skep_model)
skep_fuzz_library(fuzz_parts STATIC SOURCES digest.cpp memory_storage.cpp scan.cpp
  USES skep_format skep_function)

skep_fuzzer(sql USES fuzz_parts skep_query
  BORROWS src/command/settings.cpp src/command/variables.cpp apps/serve/catalog_search.cpp
          apps/serve/metastore/partition_filter.cpp)
skep_fuzzer(values USES fuzz_parts)
skep_fuzzer(text USES fuzz_parts skep_hiveql skep_table
  BORROWS src/check/compare_columns.cpp src/check/diagnose_text.cpp src/check/repairs.cpp
          src/check/report.cpp src/check/rewriting.cpp src/check/text_fields.cpp
          src/command/java_text.cpp src/command/sql_text.cpp)
skep_fuzzer(records USES fuzz_parts skep_avro skep_serde)
skep_fuzzer(orc USES fuzz_parts skep_orc)
skep_fuzzer(parquet USES fuzz_parts skep_parquet)
skep_fuzzer(metadata SOURCES canned_file.cpp parcel_targets.cpp setting_targets.cpp
  USES fuzz_parts skep_hiveql skep_table nlohmann_json::nlohmann_json
  BORROWS src/session/memory_size.cpp src/session/site_files.cpp apps/skep/shell/history.cpp)
skep_fuzzer(wire SOURCES aws_targets.cpp canned_file.cpp canned_server.cpp server_targets.cpp
  USES skep_metastore skep_metastore_wire nlohmann_json::nlohmann_json OpenSSL::SSL
  BORROWS apps/serve/access.cpp apps/serve/metastore/arguments.cpp apps/serve/thrift/call.cpp
          apps/serve/thrift/link.cpp apps/serve/thrift/socket.cpp)

if(is_fuzzing)
  skep_allow_any_thrift_type(skep_metastore wire_fuzzer)
endif()
