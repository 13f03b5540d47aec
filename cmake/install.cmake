# The installed tree. Nothing in it names the prefix, so it can be moved.

set(bin bin)
set(prefix .)
if(SKBUILD)
  # A wheel has its own folders for what belongs on the PATH, and under the environment's prefix.
  set(bin "${SKBUILD_SCRIPTS_DIR}")
  set(prefix "${SKBUILD_DATA_DIR}")
endif()

if(SIGTRAIL_PORTABLE)
  # The second folder is right inside the wheel, from where uv may link the program. An RPATH,
  # unlike a RUNPATH, comes before whatever a cluster's modules have put in LD_LIBRARY_PATH.
  set_target_properties(sigtrail PROPERTIES INSTALL_RPATH_USE_LINK_PATH OFF INSTALL_RPATH
                        "$ORIGIN/../libexec/sigtrail/lib;$ORIGIN/../data/libexec/sigtrail/lib")
  target_link_options(sigtrail PRIVATE LINKER:--disable-new-dtags)
endif()

install(TARGETS sigtrail DESTINATION "${bin}")
install(FILES LICENSE README.md CHANGELOG.md DESTINATION "${prefix}/share/doc/sigtrail")
install(DIRECTORY docs DESTINATION "${prefix}/share/doc/sigtrail")
install(DIRECTORY schemas DESTINATION "${prefix}/share/sigtrail")

install(FILES data/completions/sigtrail.bash RENAME sigtrail
        DESTINATION "${prefix}/share/bash-completion/completions")
install(FILES data/completions/sigtrail.zsh RENAME _sigtrail
        DESTINATION "${prefix}/share/zsh/site-functions")
install(FILES data/completions/sigtrail.fish DESTINATION "${prefix}/share/fish/vendor_completions.d")

# The program writes its own man page, so a cross build has one only through an emulator.
if(NOT CMAKE_CROSSCOMPILING OR CMAKE_CROSSCOMPILING_EMULATOR)
  add_custom_command(TARGET sigtrail POST_BUILD COMMAND sigtrail manual -o sigtrail.1
                     BYPRODUCTS sigtrail.1 VERBATIM)
  install(FILES "${PROJECT_BINARY_DIR}/sigtrail.1" DESTINATION "${prefix}/share/man/man1")
endif()

include(CMakePackageConfigHelpers)
write_basic_package_version_file(package/SigtrailConfigVersion.cmake
                                 COMPATIBILITY AnyNewerVersion ARCH_INDEPENDENT)
install(FILES cmake/SigtrailConfig.cmake "${PROJECT_BINARY_DIR}/package/SigtrailConfigVersion.cmake"
        DESTINATION "${prefix}/lib/cmake/Sigtrail")
