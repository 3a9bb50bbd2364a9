# grayset_extended is the program with the examples of docs/extending.md added as that page says.
if(NOT BUILD_TESTING)
  return()
endif()

add_executable(grayset_extended)
target_link_libraries(grayset_extended PRIVATE cli build_facts)

# The linker prefers this copy of the table to core's.
function(add_example file table type row)
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS src/${table})
  file(READ src/${table} text)
  string(REPLACE "const ChoiceTable" "extern const ${type} ${row};\nconst ChoiceTable" text "${text}")
  string(REPLACE "nullptr," "&${row}.choice, nullptr," text "${text}")
  file(CONFIGURE OUTPUT extended/${row}_table.c CONTENT "${text}" @ONLY)
  target_sources(grayset_extended PRIVATE docs/examples/${file}
                 ${PROJECT_BINARY_DIR}/extended/${row}_table.c)
endfunction()

add_example(picky_steal.c mark/steal/table.c StealPolicy picky_steal)
add_example(oldest_first.c mark/markers/table.c Marker oldest_first_marker)
add_example(eager.c barrier/table.c Barrier eager_barrier)
