# What `cmake --install` installs: the program, and one shared library with the public headers. The library holds all
# the internal ones, so that its users need none of their dependencies to build, and no CUDA toolkit.
include(CMakePackageConfigHelpers)
include(GNUInstallDirs)

# A target named plain "sateen" would clash with the program's file.
add_library(sateen_shared SHARED $<TARGET_OBJECTS:sateen_engine>)
add_library(sateen::sateen ALIAS sateen_shared)
target_link_libraries(sateen_shared PRIVATE sateen_engine)
target_compile_features(sateen_shared PUBLIC cxx_std_20)
target_include_directories(sateen_shared INTERFACE
  $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/host/include> $<INSTALL_INTERFACE:${CMAKE_INSTALL_INCLUDEDIR}>)
set_target_properties(sateen_shared PROPERTIES
  OUTPUT_NAME sateen EXPORT_NAME sateen LINKER_LANGUAGE CXX
  VERSION ${PROJECT_VERSION} SOVERSION ${PROJECT_VERSION_MAJOR})
if(CMAKE_SYSTEM_NAME STREQUAL Linux)
  target_link_options(sateen_shared PRIVATE LINKER:--exclude-libs,ALL LINKER:--no-undefined)
  # A downloaded oneTBB is installed beside the library.
  set_target_properties(sateen_shared PROPERTIES INSTALL_RPATH "$ORIGIN")
  set_target_properties(sateen_program PROPERTIES INSTALL_RPATH "$ORIGIN/../${CMAKE_INSTALL_LIBDIR}")
  if(SKBUILD)
    set_target_properties(sateen_program PROPERTIES INSTALL_RPATH "$ORIGIN/..")
  endif()
endif()
set_target_properties(sateen_shared sateen_program PROPERTIES INSTALL_RPATH_USE_LINK_PATH ON)

set(package_folder ${CMAKE_INSTALL_LIBDIR}/cmake/sateen)
write_basic_package_version_file(${PROJECT_BINARY_DIR}/sateenConfigVersion.cmake COMPATIBILITY AnyNewerVersion)
install(TARGETS sateen_program)
install(TARGETS sateen_shared EXPORT sateen)
install(EXPORT sateen NAMESPACE sateen:: FILE sateenConfig.cmake DESTINATION ${package_folder})
install(FILES ${PROJECT_BINARY_DIR}/sateenConfigVersion.cmake DESTINATION ${package_folder})
install(DIRECTORY ${PROJECT_SOURCE_DIR}/host/include/sateen TYPE INCLUDE)
install(FILES ${PROJECT_SOURCE_DIR}/LICENSE TYPE DOC)
