cmake_minimum_required(VERSION 3.22)
project(ulpgate VERSION 0.5.0 LANGUAGES C DESCRIPTION "Conformance suite and accuracy harness for OpenCL drivers")

option(ULPGATE_TESTS "Build the project's own tests" OFF)
option(ULPGATE_WERROR "Make warnings errors" OFF)
option(ULPGATE_SANITIZE "Build with ASan and UBSan" OFF)
option(ULPGATE_CONFORMANCE_TESTS "Register the conformance cases with CTest, a test for each function" OFF)
set(ULPGATE_CONFORMANCE_OPTIONS "" CACHE STRING "A list of options for those tests")

if(NOT CMAKE_SIZEOF_VOID_P EQUAL 8)
  message(FATAL_ERROR "ulpgate needs a 64-bit host, and this compiler builds for one with ${CMAKE_SIZEOF_VOID_P}-byte pointers")
endif()

if(NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "" FORCE)
endif()
set(CMAKE_C_STANDARD 11)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)

include_directories(${PROJECT_SOURCE_DIR})
add_compile_definitions(_GNU_SOURCE ULPGATE_VERSION="${PROJECT_VERSION}")
add_compile_options(-Wall -Wextra -Wpedantic -Wconversion -Wshadow -Wstrict-prototypes -Wmissing-prototypes
  -Wdouble-promotion -Wundef -Wvla -Wwrite-strings -Wno-missing-field-initializers)
# Error bounds and inputs depend on each operation rounding once. The others only let selects vectorise.
add_compile_options(-ffp-contract=off -fno-math-errno -fno-trapping-math -fopenmp-simd)
# In spite of that, GCC 12 fuses a pair of products there into one vfmsubadd.
set_source_files_properties(reference/vector/screens.c PROPERTIES COMPILE_OPTIONS -fno-tree-slp-vectorize)
if(CMAKE_SYSTEM_PROCESSOR MATCHES "x86_64|AMD64")
  add_compile_options(-mprefer-vector-width=512 -mprfchw)
endif()
if(ULPGATE_WERROR)
  add_compile_options(-Werror)
endif()
if(ULPGATE_SANITIZE)
  # Instrumented loops do not vectorise, so a copy for each instruction set would only slow the build.
  add_compile_definitions(ULPGATE_BASELINE_ONLY)
  add_compile_options(-O1 -g1 -fsanitize=address,undefined -fno-sanitize-recover=all)
  add_link_options(-fsanitize=address,undefined)
  # A loaded library counts as a part of the driver, so shared runtimes would miss a plain build's kernel cache.
  add_link_options($<$<C_COMPILER_ID:GNU>:-static-libasan> $<$<C_COMPILER_ID:GNU>:-static-libubsan>)
endif()

find_package(PkgConfig REQUIRED)
find_package(Threads REQUIRED)
pkg_check_modules(EXACT REQUIRED IMPORTED_TARGET mpfr>=4.2 gmp)
pkg_check_modules(PLUMBING REQUIRED IMPORTED_TARGET OpenCL glib-2.0>=2.72 jansson>=2.13 libxml-2.0)

function(add_folder_library name folder)
  file(GLOB_RECURSE sources CONFIGURE_DEPENDS ${folder}/*.c)
  list(REMOVE_ITEM sources ${PROJECT_SOURCE_DIR}/${folder}/main.c)
  add_library(${name} STATIC ${sources})
  target_link_libraries(${name} PUBLIC ${ARGN})
endfunction()

add_folder_library(reference reference PkgConfig::EXACT m)
add_folder_library(common common reference PkgConfig::PLUMBING Threads::Threads ${CMAKE_DL_LIBS})

file(GLOB_RECURSE embedded CONFIGURE_DEPENDS RELATIVE ${PROJECT_SOURCE_DIR}
  common/*.cl common/*.in common/*.css test_*/*.cl)
file(GLOB portable CONFIGURE_DEPENDS RELATIVE ${PROJECT_SOURCE_DIR} */portable/*.h common/*/portable/*.h)
list(APPEND embedded ${portable} hard-cases.txt)
list(JOIN embedded "|" embedded_argument)
add_custom_command(OUTPUT embedded_files.c DEPENDS ${embedded} cmake/embed.cmake VERBATIM
  COMMAND ${CMAKE_COMMAND} -DROOT=${PROJECT_SOURCE_DIR} -DFILES=${embedded_argument} -DOUTPUT=embedded_files.c
          -P ${PROJECT_SOURCE_DIR}/cmake/embed.cmake)
file(GLOB_RECURSE product CONFIGURE_DEPENDS reference/*.[ch] common/*.[ch] common/*.cl test_*/*.[ch] test_*/*.cl)
add_custom_command(OUTPUT source_digest.c DEPENDS ${product} cmake/source_digest.cmake VERBATIM
  COMMAND ${CMAKE_COMMAND} -DROOT=${PROJECT_SOURCE_DIR} -DOUTPUT=source_digest.c
          -P ${PROJECT_SOURCE_DIR}/cmake/source_digest.cmake)
target_sources(common PRIVATE embedded_files.c source_digest.c)

foreach(suite math integer convert vector group prng expression)
  add_folder_library(${suite}_suite test_${suite} common)
  add_executable(test_${suite} test_${suite}/main.c)
  target_link_libraries(test_${suite} ${suite}_suite)
endforeach()
target_link_libraries(expression_suite PUBLIC math_suite integer_suite convert_suite) # They have its steps.
add_executable(ulpgate main.c)
target_link_libraries(ulpgate math_suite integer_suite convert_suite vector_suite group_suite prng_suite
  expression_suite)

add_subdirectory(bench)

include(cmake/install.cmake)

if(ULPGATE_CONFORMANCE_TESTS)
  enable_testing()
  include(cmake/ulpgate-config.cmake)
  ulpgate_add_tests(${ULPGATE_CONFORMANCE_OPTIONS})
endif()

if(ULPGATE_TESTS)
  enable_testing()
  add_subdirectory(tests)
endif()
