cmake_minimum_required(VERSION 3.20)
project(ring VERSION 1.0.0 LANGUAGES C)

add_library(ring SHARED ring.c)
set_target_properties(ring PROPERTIES SOVERSION ${PROJECT_VERSION_MAJOR})
target_compile_options(ring PRIVATE -g)

enable_testing()
find_package(Sigtrail REQUIRED)
sigtrail_add_check(interface TARGETS ring INPUTS ring.h)
