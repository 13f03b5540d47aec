# For other projects: find_package(Sigtrail), then
#
#   sigtrail_add_check(NAME [TARGETS library...] [INPUTS path...] [BASELINE input]
#                      [CONFIG file] [OPTIONS option...])
#
# registers `sigtrail check` as the test NAME, and adds the target NAME-update, which refreshes the
# baseline. What is not given comes from .sigtrail.yml. Paths lead from the current source folder.

find_program(SIGTRAIL_EXECUTABLE sigtrail
             HINTS "${CMAKE_CURRENT_LIST_DIR}/../../../bin" "${CMAKE_CURRENT_LIST_DIR}/../build")
if(NOT SIGTRAIL_EXECUTABLE)
  set(Sigtrail_FOUND FALSE)
  set(Sigtrail_NOT_FOUND_MESSAGE "the program sigtrail is not on the PATH")
  return()
endif()

function(sigtrail_add_check name)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "BASELINE;CONFIG" "TARGETS;INPUTS;OPTIONS")
  if(arg_UNPARSED_ARGUMENTS)
    message(FATAL_ERROR "sigtrail_add_check: unknown arguments: ${arg_UNPARSED_ARGUMENTS}")
  endif()
  set(check "${SIGTRAIL_EXECUTABLE}" check ${arg_OPTIONS} ${arg_INPUTS})
  foreach(target IN LISTS arg_TARGETS)
    list(APPEND check "$<TARGET_FILE:${target}>")
  endforeach()
  if(arg_BASELINE)
    list(APPEND check --baseline "${arg_BASELINE}")
  endif()
  if(arg_CONFIG)
    list(APPEND check --config "${arg_CONFIG}")
  endif()
  add_test(NAME ${name} COMMAND ${check} WORKING_DIRECTORY "${CMAKE_CURRENT_SOURCE_DIR}")

  if(PROJECT_VERSION)
    list(APPEND check --version "${PROJECT_VERSION}")
  endif()
  add_custom_target(${name}-update COMMAND ${check} --update DEPENDS ${arg_TARGETS}
                    WORKING_DIRECTORY "${CMAKE_CURRENT_SOURCE_DIR}" VERBATIM)
endfunction()
