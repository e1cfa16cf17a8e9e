# The libraries of sources.txt, built from the folder RIGIDVAT_SOURCES by Clang, under their usual target names.
# Most are a plain list of files. Their own build scripts would add tools and tests, and minutes of probing.
set(CMAKE_UNITY_BUILD OFF)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
set(CMAKE_C_VISIBILITY_PRESET hidden)
set(CMAKE_CXX_VISIBILITY_PRESET hidden)
set(CMAKE_CXX_STANDARD 17)
set(BUILD_SHARED_LIBS OFF)
add_compile_options(-w -ffp-contract=off "-ffile-prefix-map=${RIGIDVAT_SOURCES}/=")

# pinned_library(TARGET PACKAGE INCLUDE_FOLDER [PATTERN...]) makes pinned_PACKAGE, which is also TARGET.
function(pinned_library target package include)
  list(TRANSFORM ARGN PREPEND ${RIGIDVAT_SOURCES}/${package}/)
  if(ARGN)
    file(GLOB sources ${ARGN})
    add_library(pinned_${package} STATIC ${sources})
    target_include_directories(pinned_${package} PRIVATE ${RIGIDVAT_SOURCES}/${package}/${include})
  else()
    add_library(pinned_${package} INTERFACE)
  endif()
  target_include_directories(pinned_${package} SYSTEM INTERFACE ${RIGIDVAT_SOURCES}/${package}/${include})
  add_library(${target} ALIAS pinned_${package})
endfunction()

# Compiles the sources of `target` that match `pattern` as one file, since their headers take most of the time.
# A later call takes files from an earlier one's group; the group "" compiles each by itself.
function(join_sources target group pattern)
  get_target_property(folder ${target} SOURCE_DIR)
  get_target_property(sources ${target} SOURCES)
  list(FILTER sources INCLUDE REGEX "(${pattern})\\.cpp$")
  list(TRANSFORM sources PREPEND ${folder}/ REGEX "^[^/]")
  if(group)
    set_source_files_properties(${sources} TARGET_DIRECTORY ${target} PROPERTIES UNITY_GROUP ${group})
  else()
    set_source_files_properties(${sources} TARGET_DIRECTORY ${target} PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
  endif()
  set_target_properties(${target} PROPERTIES UNITY_BUILD ON UNITY_BUILD_MODE GROUP)
endfunction()

function(pin_openexr)
  foreach(option BUILD_TESTING IMATH_INSTALL IMATH_INSTALL_PKG_CONFIG OPENEXR_BUILD_TOOLS OPENEXR_ENABLE_THREADING
          OPENEXR_INSTALL OPENEXR_INSTALL_EXAMPLES OPENEXR_INSTALL_PKG_CONFIG OPENEXR_INSTALL_TOOLS)
    set(${option} OFF CACHE INTERNAL "")
  endforeach()
  set(CMAKE_DISABLE_FIND_PACKAGE_Imath ON)
  add_subdirectory(${RIGIDVAT_SOURCES}/imath imath)
  add_subdirectory(${RIGIDVAT_SOURCES}/openexr openexr)
  foreach(library Imath Iex IlmThread OpenEXR)
    join_sources(${library} all .)
  endforeach()
  join_sources(Iex "" MathFpu)
  join_sources(OpenEXR attributes Attribute)
  join_sources(OpenEXR "" "DwaCompressor|Header|Huf|Pxr24Compressor|StdIO")
  join_sources(OpenEXR "" "OutputFile|(ImfScanLine|Tiled)InputFile|TiledRgbaFile")
  foreach(library Imath ImathConfig Iex OpenEXR)
    get_target_property(folders ${library} INTERFACE_INCLUDE_DIRECTORIES)
    set_target_properties(${library} PROPERTIES INTERFACE_SYSTEM_INCLUDE_DIRECTORIES "${folders}")
  endforeach()
endfunction()

pinned_library(rigidvat_deps::tinygltf tinygltf .)
if(NOT CMAKE_CROSSCOMPILING)
  # With libc++ on Debian, the installed libraries serve but for these two, whose functions take C++ strings.
  pin_openexr()
  return()
endif()

if(RIGIDVAT_TESTS)
  # Debian's Catch2 is a header that suits any system, as those beside it do not.
  file(COPY /usr/include/catch2 DESTINATION tests)
  add_library(pinned_catch2 INTERFACE)
  target_include_directories(pinned_catch2 SYSTEM INTERFACE ${CMAKE_CURRENT_BINARY_DIR}/tests)
  add_library(Catch2::Catch2 ALIAS pinned_catch2)
endif()

pinned_library(CLI11::CLI11 cli11 include)
pinned_library(Eigen3::Eigen eigen3 .)
pinned_library(nlohmann_json::nlohmann_json nlohmann-json3 include)
pinned_library(rigidvat_deps::fast_float fast-float include)
pinned_library(rigidvat_deps::xxhash xxhash .)
target_compile_definitions(pinned_eigen3 INTERFACE EIGEN_MPL2_ONLY)

pinned_library(rigidvat_deps::deflate libdeflate . lib/*.c lib/*/*.c)
pinned_library(meshoptimizer::meshoptimizer meshoptimizer src src/*.cpp)
pinned_library(ZLIB::ZLIB zlib . adler32.c compress.c crc32.c deflate.c inf*.c trees.c uncompr.c zutil.c)
pin_openexr()

pinned_library(PNG::PNG libpng1.6 . png.c pngerror.c png[gs]et.c pngmem.c pngr*.c pngtrans.c pngw*.c)
configure_file(${RIGIDVAT_SOURCES}/libpng1.6/scripts/pnglibconf.h.prebuilt png/pnglibconf.h COPYONLY)
target_include_directories(pinned_libpng1.6 SYSTEM PUBLIC ${CMAKE_CURRENT_BINARY_DIR}/png)
target_compile_definitions(pinned_libpng1.6 PRIVATE PNG_ARM_NEON_OPT=0)
target_link_libraries(pinned_libpng1.6 PRIVATE ZLIB::ZLIB)

pinned_library(Qhull::qhull_r qhull src src/libqhull_r/*.c)
target_sources(pinned_qhull PRIVATE stable_qsort.cpp)
target_compile_definitions(pinned_qhull PRIVATE $<$<COMPILE_LANGUAGE:C>:qsort=rigidvat_stable_qsort>)

pinned_library(hwy::hwy highway . hwy/abort.cc hwy/aligned_allocator.cc hwy/per_target.cc hwy/targets.cc)
# Each instruction set is one more copy of every kernel. These have nothing that ours would use.
set(unused HWY_SSE2 HWY_AVX3_DL HWY_AVX3_ZEN4 HWY_AVX3_SPR HWY_NEON_BF16)
list(JOIN unused "|" unused)
target_compile_definitions(pinned_highway PUBLIC HWY_STATIC_DEFINE "HWY_BROKEN_TARGETS=(${unused})")

pinned_library(TBB::tbb onetbb include src/tbb/*.cpp)
join_sources(pinned_onetbb all .)
join_sources(pinned_onetbb "" parallel_pipeline)
target_compile_definitions(pinned_onetbb PRIVATE __TBB_BUILD __TBB_DYNAMIC_LOAD_ENABLED=0
  __TBB_SOURCE_DIRECTLY_INCLUDED=1 $<$<PLATFORM_ID:Darwin>:__TBB_RESUMABLE_TASKS_USE_THREADS=1>)
if(CMAKE_SYSTEM_PROCESSOR MATCHES "AMD64|x86_64")
  target_compile_options(pinned_onetbb PRIVATE -mrtm -mwaitpkg) # It asks the processor before it uses them.
endif()
