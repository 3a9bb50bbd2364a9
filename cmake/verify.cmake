# The checks of docs/verification.md. It adds to the targets of tests.cmake.
if(GRAYSET_SANITIZE MATCHES thread)
  target_compile_definitions(core PUBLIC THREAD_SANITIZER)
  # gcc warns at every fence that ThreadSanitizer ignores it, which can only add reports.
  target_compile_options(core PUBLIC $<$<C_COMPILER_ID:GNU>:-Wno-tsan>)
endif()
if(NOT BUILD_TESTING)
  return()
endif()

add_library(trials STATIC tests/stress/trial.c tests/stress/campaign.c)
target_link_libraries(trials PUBLIC test_support)

target_link_libraries(stress_test PRIVATE trials)
foreach(function pages_map pages_unmap pthread_create pthread_join malloc calloc aligned_alloc
                 realloc reallocarray free)
  target_link_options(stress_test PRIVATE LINKER:--wrap=${function})
endforeach()

# The threaded sources are compiled again with the hooks, and the linker prefers them to core's.
set(threaded_sources ${core_sources})
list(FILTER threaded_sources INCLUDE REGEX
     "/src/((mark|collect|mutator|barrier)/.*|heap/bump.c|platform/(team|wait).c)$")
target_sources(schedule_test PRIVATE tests/schedule/scheduler.c ${threaded_sources})
target_compile_options(schedule_test PRIVATE -O1 -g1 -UNDEBUG
                       -include${PROJECT_SOURCE_DIR}/tests/schedule/hooks.h)
target_link_libraries(schedule_test PRIVATE trials)
if(GRAYSET_SANITIZE OR CMAKE_CROSSCOMPILING)
  # Sanitizers cannot follow its coroutines, and another processor adds nothing to it.
  set_target_properties(schedule_test PROPERTIES EXCLUDE_FROM_ALL ON)
  set_tests_properties(schedule_test PROPERTIES DISABLED ON)
endif()

# Labels for scripts/test-long. The very large heaps would take too long there.
add_custom_target(sanitized_tests)
add_dependencies(sanitized_tests grayset)
foreach(file ${test_files})
  get_filename_component(name ${file} NAME_WE)
  if(NOT file MATCHES "\\.c$" OR name MATCHES "^(large_heaps|schedule)_test$")
    continue()
  endif()
  add_dependencies(sanitized_tests ${name})
  set_property(TEST ${name} APPEND PROPERTY LABELS sanitized)
  if(file MATCHES "/tests/(heap|mark|collect|mutator|barrier|stress)/[^/]*$")
    set_property(TEST ${name} APPEND PROPERTY LABELS marking)
  endif()
  if(GRAYSET_SANITIZE OR CMAKE_CROSSCOMPILING)
    set_tests_properties(${name} PROPERTIES TIMEOUT 1500)
  endif()
endforeach()
