# Compiler settings for all of our code, and the function that makes one library of each folder in src/.

function(rigidvat_compile_settings target)
  target_compile_features(${target} PUBLIC cxx_std_20)
  set_target_properties(${target} PROPERTIES CXX_EXTENSIONS OFF)
  if(MSVC)
    target_compile_options(${target} PRIVATE /W4 /bigobj /utf-8 /fp:precise $<$<BOOL:${RIGIDVAT_WERROR}>:/WX>)
  else()
    # A fused multiply-add rounds differently, and only some processors have one: same scene, same bytes.
    target_compile_options(${target} PRIVATE -ffp-contract=off -fno-math-errno -Wall -Wextra -Wshadow
      -Wno-missing-field-initializers $<$<BOOL:${RIGIDVAT_WERROR}>:-Werror>)
    # In a unity build, GCC takes each source file for a header. GCC 12 sees overlaps in std::string that are none.
    target_compile_options(${target} PRIVATE $<$<CXX_COMPILER_ID:GNU>:-Wno-subobject-linkage -Wno-restrict>)
    # GCC 12 loses the rounding from double to float and back when it pairs up the numbers of a small vector.
    target_compile_options(${target} PRIVATE $<$<CXX_COMPILER_ID:GNU>:-fno-tree-slp-vectorize>)
  endif()
endfunction()

# Highway compiles a file named *_simd.cpp once for each instruction set, so it must stand alone.
function(rigidvat_keep_out_of_unity)
  list(FILTER ARGN INCLUDE REGEX "_simd\\.cpp$")
  set_source_files_properties(${ARGN} PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
endfunction()

# A layer ends up inside the shared library too, which shows only the public API.
function(rigidvat_layer_settings target)
  rigidvat_compile_settings(${target})
  set_target_properties(${target} PROPERTIES POSITION_INDEPENDENT_CODE ON
    CXX_VISIBILITY_PRESET hidden VISIBILITY_INLINES_HIDDEN ON)
  # The kernels keep vectors in structs, which those of no fixed size cannot be.
  target_compile_definitions(${target} PRIVATE
    "HWY_DISABLED_TARGETS=(HWY_SVE|HWY_SVE2|HWY_SVE_256|HWY_SVE2_128|HWY_RVV)")
  target_include_directories(${target} PUBLIC $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/src>)
endfunction()

# rigidvat_layer(NAME [USES layer...] [LIBRARIES target...]) builds the current folder as rigidvat_NAME.
function(rigidvat_layer name)
  cmake_parse_arguments(LAYER "" "" "USES;LIBRARIES" ${ARGN})
  file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cpp)
  rigidvat_keep_out_of_unity(${sources})
  list(TRANSFORM LAYER_USES PREPEND rigidvat_)
  add_library(rigidvat_${name} STATIC ${sources})
  rigidvat_layer_settings(rigidvat_${name})
  target_link_libraries(rigidvat_${name} PUBLIC ${LAYER_USES} PRIVATE ${LAYER_LIBRARIES})
endfunction()

# rigidvat_list_files(LAYER FOLDER KIND) writes KIND_list.inc for the layer to include, with a line
# RIGIDVAT_KIND(NAME) for each FOLDER/NAME.cpp.
function(rigidvat_list_files layer folder kind)
  file(GLOB lines CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR}/${folder} ${folder}/*.cpp)
  string(TOUPPER RIGIDVAT_${kind} macro)
  list(TRANSFORM lines REPLACE "(.*)\\.cpp" "${macro}(\\1)\n")
  list(JOIN lines "" text)
  file(CONFIGURE OUTPUT generated/${kind}_list.inc CONTENT "${text}")
  target_include_directories(rigidvat_${layer} PRIVATE ${CMAKE_CURRENT_BINARY_DIR}/generated)
endfunction()
