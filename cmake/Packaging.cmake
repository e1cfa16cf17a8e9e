# What `cmake --install` puts where, and the Debian package that `cpack` makes of it.
include(CMakePackageConfigHelpers)

set(data ${CMAKE_INSTALL_DATADIR}/rigidvat)
set(config ${CMAKE_INSTALL_LIBDIR}/cmake/rigidvat)

install(TARGETS rigidvat)
install(TARGETS rigidvat_api EXPORT rigidvat)
install(DIRECTORY include/ TYPE INCLUDE)
install(EXPORT rigidvat NAMESPACE rigidvat:: FILE rigidvatConfig.cmake DESTINATION ${config})
write_basic_package_version_file(rigidvatConfigVersion.cmake COMPATIBILITY SameMajorVersion)
install(FILES ${PROJECT_BINARY_DIR}/rigidvatConfigVersion.cmake DESTINATION ${config})

add_custom_command(OUTPUT scene.schema.json COMMAND rigidvat schema -o scene.schema.json DEPENDS rigidvat VERBATIM)
add_custom_target(rigidvat_schema ALL DEPENDS scene.schema.json)
install(FILES ${PROJECT_BINARY_DIR}/scene.schema.json DESTINATION ${data})
install(DIRECTORY players examples DESTINATION ${data} USE_SOURCE_PERMISSIONS PATTERN generate.cmake EXCLUDE)

install(FILES README.md CHANGELOG.md TYPE DOC)
install(DIRECTORY docs TYPE DOC)
install(FILES LICENSE TYPE DOC RENAME copyright)
install(FILES packaging/rigidvat.1 DESTINATION ${CMAKE_INSTALL_MANDIR}/man1)
install(FILES packaging/completion.bash DESTINATION ${CMAKE_INSTALL_DATADIR}/bash-completion/completions RENAME rigidvat)
install(FILES packaging/completion.zsh DESTINATION ${CMAKE_INSTALL_DATADIR}/zsh/vendor-completions RENAME _rigidvat)

set(CPACK_GENERATOR DEB)
set(CPACK_STRIP_FILES ON)
set(CPACK_PACKAGE_CONTACT "The rigidvat authors")
set(CPACK_PACKAGE_DESCRIPTION "Turns a JSON scene into a mesh and textures in the SideFX Labs VAT 3.0 rigid
format, for TouchDesigner, Unity, Unreal, Godot and three.js.")
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SECTION graphics)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
set(CPACK_DEBIAN_PACKAGE_GENERATE_SHLIBS ON)
set(CPACK_DEBIAN_PACKAGE_CONTROL_EXTRA ${PROJECT_SOURCE_DIR}/packaging/triggers)
include(CPack)
