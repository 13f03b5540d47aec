# Each dependency becomes an imported target. All come from the distribution.

function(missing_dependency what package)
  message(FATAL_ERROR "${what} is missing: install ${package}, or run scripts/setup")
endfunction()

# With HEADERS_ONLY the program loads the library itself, when it first needs it.
function(find_dependency_target name header package)
  cmake_parse_arguments(PARSE_ARGV 3 arg "HEADERS_ONLY" "" "SUFFIXES;HINTS")
  find_path(${name}_INCLUDE_DIR "${header}" PATH_SUFFIXES ${arg_SUFFIXES} HINTS ${arg_HINTS})
  if(NOT ${name}_INCLUDE_DIR)
    missing_dependency("${header}" "${package}")
  endif()
  add_library(${name} INTERFACE IMPORTED)
  target_include_directories(${name} INTERFACE "${${name}_INCLUDE_DIR}")
  if(NOT arg_HEADERS_ONLY)
    find_library(${name}_LIBRARY ${name})
    if(NOT ${name}_LIBRARY)
      missing_dependency("lib${name}" "${package}")
    endif()
    target_link_libraries(${name} INTERFACE "${${name}_LIBRARY}")
  endif()
endfunction()

find_dependency_target(xxhash xxhash.h libxxhash-dev)
find_dependency_target(elf gelf.h libelf-dev)
find_dependency_target(dwarf libdwarf.h libdwarf-dev SUFFIXES libdwarf-2 libdwarf-0 libdwarf)
find_dependency_target(sqlite3 sqlite3.h libsqlite3-dev)
find_dependency_target(jansson jansson.h libjansson-dev)
find_dependency_target(yaml yaml.h libyaml-dev)
find_dependency_target(archive_headers archive.h libarchive-dev HEADERS_ONLY)

file(GLOB llvm_include_folders /usr/lib/llvm-*/include)
list(SORT llvm_include_folders COMPARE NATURAL ORDER DESCENDING)
find_dependency_target(clang_headers clang-c/Index.h libclang-dev HEADERS_ONLY
                       HINTS ${llvm_include_folders})
