# Every tests/**/*_test.c is a cmocka program and every tests/**/*_test.py a unittest module.
if(NOT BUILD_TESTING)
  return()
endif()

pkg_check_modules(CMOCKA REQUIRED IMPORTED_TARGET cmocka)
set(GRAYSET_SAMPLES ${PROJECT_SOURCE_DIR}/../shared/heaps CACHE PATH
    "Folder of public heap dumps with an EXPECTED.csv; their tests are skipped without it")
set(test_environment GRAYSET=$<TARGET_FILE:grayset> GRAYSET_SAMPLES=${GRAYSET_SAMPLES}
    PYTHONPATH=${PROJECT_SOURCE_DIR}/tests PYTHONDONTWRITEBYTECODE=1)

file(GLOB support_sources CONFIGURE_DEPENDS tests/support/*.c)
add_library(test_support STATIC ${support_sources})
target_include_directories(test_support PUBLIC tests)
target_link_libraries(test_support PUBLIC core PkgConfig::CMOCKA)

file(GLOB_RECURSE test_files CONFIGURE_DEPENDS tests/*_test.c tests/*_test.py)
foreach(file ${test_files})
  get_filename_component(name ${file} NAME_WE)
  if(file MATCHES "\\.c$")
    add_executable(${name} ${file})
    target_link_libraries(${name} PRIVATE test_support)
    add_test(NAME ${name} COMMAND ${name} WORKING_DIRECTORY ${PROJECT_SOURCE_DIR})
  else()
    # Debian's Python packages belong to this interpreter, whatever comes first on PATH.
    add_test(NAME ${name} COMMAND /usr/bin/python3 ${file} WORKING_DIRECTORY ${PROJECT_SOURCE_DIR})
  endif()
  set_tests_properties(${name} PROPERTIES TIMEOUT 600 ENVIRONMENT "${test_environment}")
endforeach()
