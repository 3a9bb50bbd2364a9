# The slowed build that scripts/bench/verdicts must catch. Built only when asked for.
add_executable(grayset_slower EXCLUDE_FROM_ALL scripts/bench/verdicts_slower.c)
target_link_libraries(grayset_slower PRIVATE cli build_facts)
target_link_options(grayset_slower PRIVATE LINKER:--wrap=marking_run)
