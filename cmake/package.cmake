# `cmake --install` and `cpack`. Data folders install themselves, through grayset_data.
install(TARGETS grayset)
install(FILES docs/grayset.1 DESTINATION share/man/man1)
install(FILES README.md CHANGELOG.md DESTINATION share/doc/grayset)
install(FILES LICENSE DESTINATION share/doc/grayset RENAME copyright)
install(DIRECTORY docs DESTINATION share/doc/grayset PATTERN grayset.1 EXCLUDE)

set(CPACK_GENERATOR DEB)
set(CPACK_STRIP_FILES ON)
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_MAINTAINER "The grayset authors")
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
set(CPACK_DEBIAN_PACKAGE_DEPENDS "graphviz, python3, python3-matplotlib, python3-jinja2")
set(CPACK_PACKAGE_DESCRIPTION
    "Builds real heaps from shapes and heap dumps, marks them on pinned threads, checks every
cycle, and reports scaling, barrier overhead and pauses.")
include(CPack)
