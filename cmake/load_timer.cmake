# Built on demand by scripts/bench/load.
add_executable(load_timer EXCLUDE_FROM_ALL scripts/bench/load_timer.c)
target_link_libraries(load_timer PRIVATE core)
