# Each file in unit/ and system/ is a cmocka program. Those in system/ run the built command on a real driver.
pkg_check_modules(CMOCKA REQUIRED IMPORTED_TARGET cmocka)

file(GLOB support CONFIGURE_DEPENDS support/*.c)
add_library(test_support STATIC ${support})
target_link_libraries(test_support PUBLIC math_suite integer_suite convert_suite vector_suite group_suite prng_suite
  expression_suite PkgConfig::CMOCKA)
target_compile_definitions(test_support PUBLIC SOURCE_DIR="${PROJECT_SOURCE_DIR}" BUILD_DIR="${PROJECT_BINARY_DIR}")

# The program behind scripts/check-screens. It links no cmocka, so that it runs wherever ulpgate does.
add_executable(screen_bounds screens/bounds.c support/trials.c)
set_target_properties(screen_bounds PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})
target_link_libraries(screen_bounds math_suite integer_suite)
add_test(NAME screen_bounds COMMAND screen_bounds --bits=13 lgamma.* divide.double rotate.char)
set_tests_properties(screen_bounds PROPERTIES LABELS self)

# A driver that misbehaves on demand. The loader opens it, in programs that may not have a sanitizer's runtime.
file(GLOB icd CONFIGURE_DEPENDS icd/*.c)
pkg_check_modules(ICD REQUIRED OpenCL)
add_library(test_icd SHARED ${icd})
target_include_directories(test_icd SYSTEM PRIVATE ${ICD_INCLUDE_DIRS})
target_compile_options(test_icd PRIVATE -fno-sanitize=all)
target_link_options(test_icd PRIVATE -fno-sanitize=all)
target_link_libraries(test_icd PRIVATE Threads::Threads ${CMAKE_DL_LIBS})

# scripts/test runs these only with --long. Each builds many kernels, or waits for a hang.
set(long system_planted_faults system_known_faults system_rare_inputs system_device_screen system_hangs)
if(ULPGATE_SANITIZE)
  # These would take most of a sanitized run, and mostly repeat the arithmetic or the runs of the others.
  list(APPEND long unit_checker unit_screens unit_inputs unit_gate_property system_merge system_launchers
    system_explanations system_tuning system_real_driver system_determinism system_siblings system_smoke system_installing
    system_expectations system_repro system_dry_run system_kernel_cache system_digests system_conversions system_generators)
endif()

file(GLOB programs CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} unit/*.c system/*.c)
foreach(program IN LISTS programs)
  string(REGEX REPLACE "^(.*)/(.*)\\.c$" "\\1_\\2" name ${program})
  add_executable(${name} ${program})
  set_target_properties(${name} PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})
  target_link_libraries(${name} test_support)
  add_test(NAME ${name} COMMAND ${name})
  set_tests_properties(${name} PROPERTIES LABELS self TIMEOUT 900)
  if(program MATCHES "^system/" AND NOT CMAKE_CROSSCOMPILING)
    add_dependencies(${name} ulpgate man_page test_icd)
  endif()
endforeach()
set_tests_properties(${long} PROPERTIES LABELS long)
# The longest test starts first, so that the others run beside it.
set_tests_properties(system_planted_faults PROPERTIES COST 1000)
