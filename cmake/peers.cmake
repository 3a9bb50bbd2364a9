# The peers' sources ship as data, and grayset-peer compiles them on first use.
grayset_data(peers src/peer/runtimes)

# Without libgc, `boehm` is unavailable and everything else works.
pkg_check_modules(BOEHM IMPORTED_TARGET bdw-gc>=8.2)
if(BOEHM_FOUND)
  add_executable(grayset-boehm src/peer/runtimes/boehm.c src/peer/runtimes/program.c)
  target_include_directories(grayset-boehm PRIVATE src)
  target_link_libraries(grayset-boehm PRIVATE PkgConfig::BOEHM Threads::Threads)
  # A collector that scans stacks and stops threads with signals cannot run under a sanitizer.
  target_compile_options(grayset-boehm PRIVATE -fno-sanitize=all)
  target_link_options(grayset-boehm PRIVATE -fno-sanitize=all)
  add_dependencies(grayset grayset-boehm)
  install(TARGETS grayset-boehm)
endif()
