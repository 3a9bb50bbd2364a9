# Tells the program which build it is. The commit is looked up at every build, by running this file
# as a script, so that results never name an older one.
if(CMAKE_SCRIPT_MODE_FILE)
  # git archive fills this in, as .gitattributes asks.
  string(REGEX MATCH "^[0-9a-f]+" commit "$Format:%H$")
  string(SUBSTRING "${commit}" 0 12 commit)
  if(EXISTS ${SOURCE}/.git)
    execute_process(COMMAND git -C ${SOURCE} describe --always --dirty --abbrev=12 --exclude=*
                    OUTPUT_VARIABLE commit OUTPUT_STRIP_TRAILING_WHITESPACE ERROR_QUIET)
  endif()
  if(commit STREQUAL "")
    set(commit unknown)
  endif()
  file(CONFIGURE OUTPUT ${OUTPUT} CONTENT "const char build_commit[] = \"${commit}\";\n")
  return()
endif()

set(commit_file ${PROJECT_BINARY_DIR}/build_commit.c)
add_custom_target(build_commit
  COMMAND ${CMAKE_COMMAND} -DSOURCE=${PROJECT_SOURCE_DIR} -DOUTPUT=${commit_file}
          -P ${CMAKE_CURRENT_LIST_FILE}
  BYPRODUCTS ${commit_file} VERBATIM)

string(TOUPPER ${CMAKE_BUILD_TYPE} build_type)
get_directory_property(compile_options COMPILE_OPTIONS)
list(FILTER compile_options EXCLUDE REGEX "-W") # warnings change no code
list(JOIN compile_options " " compile_options)
set(flags "${CMAKE_C_FLAGS} ${CMAKE_C_FLAGS_${build_type}} ${compile_options}")
string(STRIP "${flags}" flags)
string(REGEX REPLACE "([\"\\\\])" "\\\\\\1" flags "${flags}")
set(description_file ${PROJECT_BINARY_DIR}/build_description.c)
file(CONFIGURE OUTPUT ${description_file} @ONLY CONTENT [[
const char build_version[] = "@PROJECT_VERSION@";
const char build_compiler[] = "@CMAKE_C_COMPILER_ID@ @CMAKE_C_COMPILER_VERSION@";
const char build_compiler_flags[] = "@flags@";
]])

add_library(build_facts OBJECT ${commit_file} ${description_file})
add_dependencies(build_facts build_commit)
target_link_libraries(grayset PRIVATE build_facts)
