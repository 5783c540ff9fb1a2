# The install rules and the Debian package.

include(GNUInstallDirs)
install(TARGETS clbench)
install(FILES ${PROJECT_BINARY_DIR}/clbench.bash RENAME clbench
        DESTINATION ${CMAKE_INSTALL_DATADIR}/bash-completion/completions)
install(FILES ${PROJECT_BINARY_DIR}/clbench.1 DESTINATION ${CMAKE_INSTALL_MANDIR}/man1)
install(FILES README.md CHANGELOG.md CONTRIBUTING.md TYPE DOC)
install(DIRECTORY docs suites TYPE DOC)
install(PROGRAMS scripts/perf-gate.sh scripts/slurm-shards.sh DESTINATION ${CMAKE_INSTALL_DOCDIR}/scripts)

set(CPACK_GENERATOR DEB)
set(CPACK_PACKAGE_CONTACT "The clbench project")
set(CPACK_STRIP_FILES ON)
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
set(CPACK_DEBIAN_PACKAGE_DEPENDS "pocl-opencl-icd | opencl-icd")
include(CPack)
