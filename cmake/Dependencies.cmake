# Every library that the product links. Debian's package names are in scripts/setup.
find_package(Threads REQUIRED)
find_package(Eigen3 REQUIRED NO_MODULE)
find_package(TBB REQUIRED)
find_package(hwy REQUIRED)
find_package(nlohmann_json 3.11 REQUIRED)
find_package(CLI11 2.1 REQUIRED)
find_package(PNG REQUIRED)
find_package(ZLIB REQUIRED)
find_package(TinyGLTF REQUIRED)
find_package(Qhull REQUIRED)
find_package(meshoptimizer REQUIRED)

# Debian's Imath complains, harmlessly, that its Python module is not installed.
function(rigidvat_find_openexr)
  set(CMAKE_MESSAGE_LOG_LEVEL WARNING)
  find_package(OpenEXR 3.1 REQUIRED)
endfunction()
rigidvat_find_openexr()

# For libraries that ship no CMake package on some systems.
function(rigidvat_find_plain target header library)
  find_path(RIGIDVAT_${library}_INCLUDE ${header} REQUIRED)
  find_library(RIGIDVAT_${library}_LIBRARY ${library} REQUIRED)
  if(NOT TARGET ${target})
    add_library(${target} UNKNOWN IMPORTED)
    set_target_properties(${target} PROPERTIES
      IMPORTED_LOCATION "${RIGIDVAT_${library}_LIBRARY}"
      INTERFACE_INCLUDE_DIRECTORIES "${RIGIDVAT_${library}_INCLUDE}")
  endif()
endfunction()
rigidvat_find_plain(rigidvat_deps::deflate libdeflate.h deflate)
rigidvat_find_plain(rigidvat_deps::xxhash xxhash.h xxhash)
