# For find_package(ulpgate).
#
#     ulpgate_add_tests([OPTION]...)
#
# registers a CTest test for each function, named ulpgate.FUNCTION and labelled conformance. The options go to
# every run, with {function} replaced. The functions are listed when ctest starts.
function(ulpgate_add_tests)
  if(TARGET ulpgate)
    set(command $<TARGET_FILE:ulpgate>)
  else()
    get_filename_component(command ${CMAKE_CURRENT_FUNCTION_LIST_DIR}/../../bin/ulpgate ABSOLUTE)
  endif()
  # Exit code 3 also means no device or an unfinished run, so a skip is known by its summary: one error alone,
  # that the function has no case to run.
  string(CONFIGURE [==[
set(command [=[@command@]=])
set(options [=[@ARGN@]=])
execute_process(COMMAND "${command}" --list ${options} OUTPUT_VARIABLE cases RESULT_VARIABLE status)
string(REGEX REPLACE "\\.[^\n]*\n" ";" functions "${cases}")
list(REMOVE_DUPLICATES functions)
if(NOT status EQUAL 0 OR NOT cases)
  message(FATAL_ERROR "ulpgate --list named no case: ${status}")
endif()
# A pattern among the options would add its cases to every test, which shows in the list for any one function.
list(GET functions 0 first)
string(REGEX MATCHALL "\n${first}\\.[^\n]*" own "\n${cases}")
execute_process(COMMAND "${command}" --list ${options} ${first} OUTPUT_VARIABLE listed)
string(REGEX MATCHALL "\n[^\n]+" listed "\n${listed}")
if(NOT listed STREQUAL own)
  message(FATAL_ERROR "ulpgate_add_tests takes options and no patterns: "
                      "use --exclude, or choose functions with ctest -R")
endif()
foreach(function ${functions})
  string(REPLACE "{function}" ${function} words "${options}")
  add_test(ulpgate.${function} "${command}" ${words} ${function})
  set_tests_properties(ulpgate.${function} PROPERTIES LABELS conformance SKIP_REGULAR_EXPRESSION
    "\nError: nothing was tested for '${function}': [^\n]*\nNo verdict: see the error above.\n0 passed, 0 failed")
endforeach()
]==] script @ONLY)
  set(file ${CMAKE_CURRENT_BINARY_DIR}/ulpgate_tests.cmake)
  file(GENERATE OUTPUT ${file} CONTENT "cmake_policy(VERSION 3.22)\n${script}")
  set_property(DIRECTORY APPEND PROPERTY TEST_INCLUDE_FILES ${file})
endfunction()
