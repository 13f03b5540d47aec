cmake_minimum_required(VERSION 3.20)
# C is enabled with the dependencies, so that a missing compiler is named among them.
project(sigtrail VERSION 0.2.0 LANGUAGES NONE
        DESCRIPTION "What changed between releases of a C, C++ or Python library")

option(SIGTRAIL_STRICT "Treat warnings as errors" OFF)
option(SIGTRAIL_SANITIZE "Build with AddressSanitizer and UndefinedBehaviorSanitizer" OFF)
option(SIGTRAIL_FUZZ "Instrument for libFuzzer, which needs clang; see scripts/fuzz" OFF)
option(SIGTRAIL_PORTABLE "Use the libraries and headers that scripts/wheel bundles" OFF)
option(SIGTRAIL_COVERAGE "Count executed lines; see scripts/coverage" OFF)

if(NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "" FORCE)
endif()
set(CMAKE_C_STANDARD 11)
set(CMAKE_C_STANDARD_REQUIRED ON)
set(CMAKE_C_EXTENSIONS OFF)
set(CMAKE_CXX_STANDARD 17)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)

include(cmake/dependencies.cmake)

set(CMAKE_C_FLAGS_RELEASE "-O2")
set(CMAKE_CXX_FLAGS_RELEASE "-O1")
add_compile_definitions(_GNU_SOURCE _FILE_OFFSET_BITS=64 SIGTRAIL_VERSION="${PROJECT_VERSION}")
add_compile_options(-Wall -Wextra -Wconversion -Wshadow -Wvla
                    $<$<COMPILE_LANGUAGE:C>:-Wmissing-prototypes>)
include_directories("${PROJECT_SOURCE_DIR}")
if(SIGTRAIL_STRICT)
  add_compile_options(-Werror)
endif()
if(SIGTRAIL_SANITIZE)
  # With -O2 -g the build takes over twice as long. Line tables are enough for a stack trace.
  set(CMAKE_C_FLAGS_RELEASE "-O1 -g1")
  add_compile_options(-fsanitize=address,undefined -fno-sanitize-recover=all)
  add_link_options(-fsanitize=address,undefined)
  # Most tests' runs are short. Relocating the checks' data and mapping a second runtime would
  # double the page faults of each start.
  add_link_options(-no-pie $<$<C_COMPILER_ID:GNU>:-static-libubsan>)
endif()
if(SIGTRAIL_COVERAGE)
  add_compile_options(--coverage)
  add_link_options(--coverage)
endif()
if(SIGTRAIL_FUZZ)
  add_compile_options(-fsanitize=fuzzer-no-link)
  # The usual name, though clang leaves it to the build to define it.
  add_compile_definitions(FUZZING_BUILD_MODE_UNSAFE_FOR_PRODUCTION)
endif()

# A layer is a folder. It links only to the layers and libraries named here.
function(add_layer name)
  file(GLOB_RECURSE sources CONFIGURE_DEPENDS "${name}/*.c")
  add_library(${name} STATIC ${sources})
  target_link_libraries(${name} PUBLIC ${ARGN})
endfunction()

add_layer(support xxhash ${CMAKE_DL_LIBS})
add_layer(signatures support)
add_layer(results signatures)
add_layer(packages signatures elf jansson yaml archive_headers)
add_layer(analyzer packages dwarf capstone_headers clang_headers)
add_layer(consumers analyzer)
add_layer(db results sqlite3)
add_layer(workflows consumers db curl_headers)
add_layer(report results jansson)

set_source_files_properties(support/bundle.c PROPERTIES
                            COMPILE_DEFINITIONS SIGTRAIL_PORTABLE=$<BOOL:${SIGTRAIL_PORTABLE}>)

target_sources(packages PRIVATE packages/toml/toml.cpp)
target_link_libraries(packages PRIVATE toml_headers)
set_source_files_properties(packages/toml/toml.cpp PROPERTIES COMPILE_OPTIONS -fno-exceptions)
# Loading the C++ library would slow the start of every query, so what toml++ uses is linked in,
# wherever the system has that archive.
execute_process(COMMAND "${CMAKE_CXX_COMPILER}" -print-file-name=libstdc++.a
                OUTPUT_VARIABLE static_cxx_library OUTPUT_STRIP_TRAILING_WHITESPACE)
if(IS_ABSOLUTE "${static_cxx_library}" AND NOT SIGTRAIL_SANITIZE)
  target_link_options(packages INTERFACE -static-libstdc++ -static-libgcc
                      LINKER:--gc-sections,--as-needed,--exclude-libs=libstdc++.a)
endif()

file(GLOB_RECURSE data_files CONFIGURE_DEPENDS data/*)
add_custom_command(
  OUTPUT embedded_files.c
  COMMAND "${CMAKE_COMMAND}" "-DROOT=${PROJECT_SOURCE_DIR}/data" -DOUTPUT=embedded_files.c
          -P "${PROJECT_SOURCE_DIR}/cmake/embed.cmake"
  DEPENDS ${data_files} cmake/embed.cmake
  VERBATIM)
target_sources(support PRIVATE embedded_files.c)

file(GLOB cli_sources CONFIGURE_DEPENDS cli/*.c)
add_executable(sigtrail ${cli_sources})
target_link_libraries(sigtrail PRIVATE workflows report)

include(cmake/install.cmake)
include(cmake/package.cmake)

include(CTest)
if(BUILD_TESTING)
  add_subdirectory(tests)
endif()
