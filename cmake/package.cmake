# The Debian package that `cpack` builds.

set(CPACK_GENERATOR DEB)
set(CPACK_SOURCE_GENERATOR "")
set(CPACK_VERBATIM_VARIABLES ON)
set(CPACK_STRIP_FILES ON)
set(CPACK_PRE_BUILD_SCRIPTS "${CMAKE_CURRENT_LIST_DIR}/debian_layout.cmake")
set(CPACK_PACKAGE_CONTACT "The sigtrail project" CACHE STRING "The Debian package's maintainer")
set(CPACK_PACKAGE_DESCRIPTION
    "sigtrail reads headers, exported symbols, debug info and Python source
without running anything. It tells what changed between two releases, what
that breaks, and in which release a name came or went.")
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SECTION devel)

# dpkg-shlibdeps finds the linked libraries, but not those that the program loads itself.
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
set(CPACK_DEBIAN_PACKAGE_DEPENDS
    "libarchive13, libcurl4, liblz4-1, libssl3, libstdc++6, libzstd1, zlib1g")
# Reading headers takes libclang, clang's own headers and those of the C and C++ libraries. The rest
# of libclang-dev is static libraries. These releases are the build's, so the system has them.
string(REGEX MATCH "llvm-([0-9]+)" found "${clang_headers_INCLUDE_DIR}")
set(clang_major "${CMAKE_MATCH_1}")
execute_process(COMMAND "${CMAKE_CXX_COMPILER}" -print-file-name=libstdc++.so
                OUTPUT_VARIABLE cxx_library OUTPUT_STRIP_TRAILING_WHITESPACE)
string(REGEX MATCH "/([0-9]+)/libstdc" found "${cxx_library}")
if(clang_major AND found)
  string(APPEND CPACK_DEBIAN_PACKAGE_DEPENDS ", libclang1-${clang_major}"
         ", libclang-common-${clang_major}-dev, libstdc++-${CMAKE_MATCH_1}-dev")
else()
  string(APPEND CPACK_DEBIAN_PACKAGE_DEPENDS ", libclang-dev (>= 1:14)")
endif()
string(APPEND CPACK_DEBIAN_PACKAGE_DEPENDS ", libc6-dev | libc-dev")
# The program loads the major version of Capstone that it was compiled for.
file(STRINGS "${capstone_headers_INCLUDE_DIR}/capstone/capstone.h" capstone_major
     REGEX "^#define CS_API_MAJOR ")
string(REGEX MATCH "[0-9]+" capstone_major "${capstone_major}")
string(APPEND CPACK_DEBIAN_PACKAGE_DEPENDS ", libcapstone${capstone_major}")
set(CPACK_DEBIAN_PACKAGE_RECOMMENDS "git, python3-pip")
include(CPack)
