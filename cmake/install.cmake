include(CMakePackageConfigHelpers)

set(package_dir "${CMAKE_INSTALL_LIBDIR}/cmake/bbxp")
write_basic_package_version_file("${PROJECT_BINARY_DIR}/bbxp-config-version.cmake"
                                 COMPATIBILITY AnyNewerVersion)

install(DIRECTORY include/bbxp TYPE INCLUDE)
install(EXPORT bbxp-targets NAMESPACE bbxp:: DESTINATION "${package_dir}")
install(FILES cmake/bbxp-config.cmake cmake/dependencies.cmake
              "${PROJECT_BINARY_DIR}/bbxp-config-version.cmake"
        DESTINATION "${package_dir}")
