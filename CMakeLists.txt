cmake_minimum_required(VERSION 4.4)
project(grayset VERSION 0.1.0 LANGUAGES C
        DESCRIPTION "Benchmark harness for parallel tri-colour marking")

if(NOT (CMAKE_C_COMPILER_ID STREQUAL GNU AND CMAKE_C_COMPILER_VERSION VERSION_GREATER_EQUAL 16 OR
        (CMAKE_C_COMPILER_ID STREQUAL Clang AND CMAKE_C_COMPILER_VERSION VERSION_GREATER_EQUAL 22)))
  message(FATAL_ERROR "grayset needs GCC 16 or Clang 22, and ${CMAKE_C_COMPILER} is "
          "${CMAKE_C_COMPILER_VERSION}. Set CC, and configure again with --fresh.")
endif()

set(GRAYSET_SANITIZE "" CACHE STRING "Value for -fsanitize=, such as address,undefined or thread")
if(NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "Build type" FORCE)
endif()

set(CMAKE_C_STANDARD 23)
set(CMAKE_C_STANDARD_REQUIRED ON)
set(CMAKE_C_FLAGS_RELEASE "-O2 -g -DNDEBUG")
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
add_compile_definitions(_GNU_SOURCE)
add_compile_options(-Wall -Wextra -Wshadow -Wmissing-prototypes -Wno-missing-field-initializers)
if(CMAKE_SYSTEM_PROCESSOR STREQUAL x86_64)
  # Without it, a prefetch for writing compiles to a prefetch for reading.
  add_compile_options(-mprfchw)
endif()
if(GRAYSET_SANITIZE)
  add_compile_options(-fsanitize=${GRAYSET_SANITIZE} -fno-sanitize-recover=all -UNDEBUG)
  add_link_options(-fsanitize=${GRAYSET_SANITIZE})
endif()

find_package(Threads REQUIRED)
find_package(PkgConfig REQUIRED)
pkg_check_modules(LIBRARIES REQUIRED IMPORTED_TARGET hwloc jemalloc inih yajl zlib)

# Sources are found by pattern, so that a new marker, shape or barrier needs no edit here.
file(GLOB_RECURSE core_sources CONFIGURE_DEPENDS src/*.c)
list(FILTER core_sources EXCLUDE REGEX "/src/(cli|peer/runtimes)/")
add_library(core STATIC ${core_sources})
target_include_directories(core PUBLIC src)
target_link_libraries(core PUBLIC PkgConfig::LIBRARIES csv m Threads::Threads)

file(GLOB cli_sources CONFIGURE_DEPENDS src/cli/*.c)
add_library(cli OBJECT ${cli_sources})
target_link_libraries(cli PUBLIC core)
add_executable(grayset)
target_link_libraries(grayset PRIVATE cli)

# Makes FOLDER available to the program as data_path(NAME), in the build tree and once installed.
function(grayset_data name folder)
  file(MAKE_DIRECTORY ${PROJECT_BINARY_DIR}/share/grayset)
  file(CREATE_LINK ${PROJECT_SOURCE_DIR}/${folder} ${PROJECT_BINARY_DIR}/share/grayset/${name}
       SYMBOLIC)
  install(DIRECTORY ${folder}/ DESTINATION share/grayset/${name} USE_SOURCE_PERMISSIONS
          PATTERN __pycache__ EXCLUDE)
endfunction()
grayset_data(workloads workloads)

include(CTest)
file(GLOB parts CONFIGURE_DEPENDS cmake/*.cmake)
foreach(part ${parts})
  include(${part})
endforeach()
