add_executable(floor floor.c)
target_link_libraries(floor math_suite integer_suite convert_suite)
