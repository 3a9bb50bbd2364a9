# A libFuzzer program for each folder of fixtures, built by scripts/fuzz. It needs clang.
option(GRAYSET_FUZZ "Build a libFuzzer target for each reader" OFF)
if(NOT GRAYSET_FUZZ)
  # Never built, but the linter needs its compile command.
  add_library(reader_fuzzer OBJECT EXCLUDE_FROM_ALL tests/fuzz/reader_fuzzer.c)
  target_link_libraries(reader_fuzzer PRIVATE core)
  return()
endif()

# The readers alone, without jemalloc, so that AddressSanitizer sees every allocation.
file(GLOB reader_sources CONFIGURE_DEPENDS src/base/*.c src/platform/*.c src/graph/formats/*.c)
add_library(fuzzed_readers STATIC ${reader_sources} src/graph/graph.c)
target_include_directories(fuzzed_readers PUBLIC src)
target_compile_definitions(fuzzed_readers PUBLIC FUZZING_BUILD_MODE_UNSAFE_FOR_PRODUCTION)
target_compile_options(fuzzed_readers PUBLIC -fsanitize=fuzzer,address,undefined
                       -fno-sanitize-recover=all -UNDEBUG)
target_link_options(fuzzed_readers PUBLIC -fsanitize=fuzzer,address,undefined)
target_link_libraries(fuzzed_readers PUBLIC yajl z csv m)
add_library(reader_fuzzer OBJECT tests/fuzz/reader_fuzzer.c)
target_link_libraries(reader_fuzzer PUBLIC fuzzed_readers)

add_custom_target(fuzzers)
set(fixtures ${PROJECT_SOURCE_DIR}/tests/formats/fixtures)
file(GLOB readers CONFIGURE_DEPENDS RELATIVE ${fixtures} ${fixtures}/[a-z]*)
foreach(reader ${readers})
  add_executable(fuzz-${reader})
  target_link_libraries(fuzz-${reader} PRIVATE reader_fuzzer)
  add_dependencies(fuzzers fuzz-${reader})
endforeach()
