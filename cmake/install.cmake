# What `cmake --install` and `cpack` deliver. The command needs none of the other files: its kernels are embedded.
include(GNUInstallDirs)
set(data ${CMAKE_INSTALL_DATADIR}/ulpgate)

install(TARGETS ulpgate)
install(FILES packaging/ulpgate.bash DESTINATION ${CMAKE_INSTALL_DATADIR}/bash-completion/completions RENAME ulpgate)
install(FILES docs/report.schema.json cmake/ulpgate-config.cmake DESTINATION ${data})
install(DIRECTORY expectations DESTINATION ${data})
install(PROGRAMS scripts/bisect-step scripts/certify.sbatch DESTINATION ${data})
install(FILES README.md CHANGELOG.md DESTINATION ${CMAKE_INSTALL_DOCDIR})
install(DIRECTORY docs DESTINATION ${CMAKE_INSTALL_DOCDIR})

if(NOT CMAKE_CROSSCOMPILING)
  add_custom_command(OUTPUT ulpgate.1 DEPENDS ulpgate packaging/ulpgate.1.in cmake/man_page.cmake VERBATIM
    COMMAND ${CMAKE_COMMAND} -DPROGRAM=$<TARGET_FILE:ulpgate> -DVERSION=${PROJECT_VERSION} -DOUTPUT=ulpgate.1
            -DTEMPLATE=${PROJECT_SOURCE_DIR}/packaging/ulpgate.1.in -P ${PROJECT_SOURCE_DIR}/cmake/man_page.cmake)
  add_custom_target(man_page ALL DEPENDS ulpgate.1)
  install(FILES ${PROJECT_BINARY_DIR}/ulpgate.1 DESTINATION ${CMAKE_INSTALL_MANDIR}/man1)
endif()

if(PROJECT_IS_TOP_LEVEL)
  set(CPACK_GENERATOR DEB)
  set(CPACK_STRIP_FILES ON)
  set(CPACK_PACKAGE_CONTACT "The ulpgate developers")
  set(CPACK_PACKAGE_DESCRIPTION
    "Runs a driver's math, integer and relational built-ins and its conversions on a\nreal device, and judges them against MPFR and GMP by the budgets of the\nOpenCL specification.")
  set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
  set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
  set(CPACK_DEBIAN_PACKAGE_RECOMMENDS "pocl-opencl-icd | opencl-icd")
  set(CPACK_DEBIAN_PACKAGE_DEPENDS "cpp")
  include(CPack)
endif()
