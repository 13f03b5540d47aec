# Each targets/NAME.c becomes fuzz_NAME. With SIGTRAIL_FUZZ, libFuzzer drives it; otherwise it
# replays its seeds and past findings as a test. See docs/fuzzing.md.

add_library(fuzz_common OBJECT fuzz.c exact_memory.c)
target_link_libraries(fuzz_common PUBLIC workflows report)
target_link_options(fuzz_common INTERFACE
                    LINKER:--wrap=arena_alloc,--wrap=encoding_clean,--wrap=elf_begin)
add_library(fuzz_replay OBJECT replay.c)
add_library(fuzz_elf_mutator OBJECT elf_mutator.c)
add_library(fuzz_snapshot_mutator OBJECT snapshot_mutator.c)

set(built_seeds "${CMAKE_CURRENT_BINARY_DIR}/seeds")
add_test(NAME fuzz/seeds COMMAND /usr/bin/python3 -B "${CMAKE_CURRENT_SOURCE_DIR}/build_seeds.py"
                                 "${built_seeds}")
set_tests_properties(fuzz/seeds PROPERTIES FIXTURES_SETUP built_seeds)

add_custom_target(fuzzers)
file(GLOB targets CONFIGURE_DEPENDS targets/*.c)
foreach(source IN LISTS targets)
  get_filename_component(name "${source}" NAME_WE)
  add_executable(fuzz_${name} "${source}")
  target_link_libraries(fuzz_${name} PRIVATE fuzz_common)
  add_dependencies(fuzzers fuzz_${name})
  if(SIGTRAIL_FUZZ)
    # As a PIE, clang 14's ASan crashes at random where the kernel randomises addresses widely.
    target_link_options(fuzz_${name} PRIVATE -fsanitize=fuzzer -fuse-ld=lld -no-pie)
    if(name MATCHES "^(elf|dwarf|extension)$")
      target_link_libraries(fuzz_${name} PRIVATE fuzz_elf_mutator)
    elseif(name STREQUAL snapshot)
      target_link_libraries(fuzz_${name} PRIVATE fuzz_snapshot_mutator)
    endif()
    continue()
  endif()
  target_link_libraries(fuzz_${name} PRIVATE fuzz_replay)
  file(GLOB inputs CONFIGURE_DEPENDS seeds/${name} findings/${name})
  if(name STREQUAL extension)
    # These use up their budgets, so the replay takes the small ones of a fuzzing build.
    list(APPEND inputs "${built_seeds}/hostile")
    target_sources(fuzz_${name} PRIVATE ../../analyzer/extensions/emit.c
                                        ../../analyzer/extensions/machine/paths.c)
    target_compile_definitions(fuzz_${name} PRIVATE FUZZING_BUILD_MODE_UNSAFE_FOR_PRODUCTION)
  endif()
  if(name MATCHES "^(elf|dwarf|extension|fatbin|unlinked)$")
    add_test(NAME fuzz/${name} COMMAND fuzz_${name} "${built_seeds}/${name}" ${inputs})
    set_tests_properties(fuzz/${name} PROPERTIES FIXTURES_REQUIRED built_seeds)
  else()
    add_test(NAME fuzz/${name} COMMAND fuzz_${name} ${inputs})
  endif()
  set_tests_properties(fuzz/${name} PROPERTIES TIMEOUT 300)
endforeach()

add_library(fuzz_no_workers OBJECT no_workers.c)
target_link_options(fuzz_no_workers INTERFACE LINKER:--wrap=workers_run)
target_link_libraries(fuzz_cache PRIVATE fuzz_no_workers)
target_link_libraries(fuzz_extension PRIVATE fuzz_no_workers)

target_link_options(fuzz_cache PRIVATE LINKER:--wrap=module_cache_open)
target_link_options(fuzz_clients PRIVATE LINKER:--wrap=process_run)
set(released_database "${PROJECT_SOURCE_DIR}/tests/released/517c709/sigtrail.db")
target_compile_definitions(fuzz_database PRIVATE RELEASED_DATABASE="${released_database}")
