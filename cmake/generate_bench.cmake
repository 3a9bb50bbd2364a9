# Built on demand by scripts/bench/generate.
add_executable(generate_bench EXCLUDE_FROM_ALL scripts/bench/generate.c)
target_link_libraries(generate_bench PRIVATE core)
