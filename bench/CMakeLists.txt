# Each folder here is one benchmark, which measures us and a peer in the same run. Peers link only here.
find_package(Bullet REQUIRED)
add_library(bench_bullet INTERFACE)
target_include_directories(bench_bullet SYSTEM INTERFACE ${BULLET_INCLUDE_DIRS})
target_link_libraries(bench_bullet INTERFACE ${BULLET_LIBRARIES})

# Jolt is optional: pass -DJOLT_ROOT=PREFIX of conda-forge's jolt-physics. These settings must match that build.
add_library(bench_jolt INTERFACE)
find_path(JOLT_INCLUDE Jolt/Jolt.h HINTS ${JOLT_ROOT}/include)
find_library(JOLT_LIBRARY Jolt HINTS ${JOLT_ROOT}/lib)
if(JOLT_INCLUDE AND JOLT_LIBRARY)
  set(jolt_settings SHARED_LIBRARY CROSS_PLATFORM_DETERMINISTIC OBJECT_STREAM NO_DEBUG
      USE_AVX2 USE_AVX USE_SSE4_1 USE_SSE4_2 USE_LZCNT USE_TZCNT USE_F16C)
  list(TRANSFORM jolt_settings PREPEND JPH_)
  target_compile_definitions(bench_jolt INTERFACE RIGIDVAT_HAVE_JOLT ${jolt_settings})
  target_compile_options(bench_jolt INTERFACE -mavx2 -mbmi -mpopcnt -mlzcnt -mf16c -mfpmath=sse)
  target_include_directories(bench_jolt SYSTEM INTERFACE ${JOLT_INCLUDE})
  target_link_libraries(bench_jolt INTERFACE ${JOLT_LIBRARY} Threads::Threads)
endif()

# rigidvat_bench(NAME target...) builds the current folder as bench/bench_NAME, with its jolt/ if Jolt was found.
function(rigidvat_bench name)
  file(GLOB sources CONFIGURE_DEPENDS *.cpp)
  add_executable(bench_${name} ${sources})
  rigidvat_compile_settings(bench_${name})
  # The peers' inline code keeps the optimisation that our own settings turn off.
  target_compile_options(bench_${name} PRIVATE $<$<CXX_COMPILER_ID:GNU>:-ftree-slp-vectorize>)
  set_target_properties(bench_${name} PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bench)
  target_include_directories(bench_${name} PRIVATE ${PROJECT_SOURCE_DIR}/bench)
  target_link_libraries(bench_${name} PRIVATE ${ARGN})
  add_dependencies(bench_${name} rigidvat)
  target_compile_definitions(bench_${name} PRIVATE RIGIDVAT_PROGRAM="$<TARGET_FILE:rigidvat>")

  # Apart, so that Jolt's instruction set reaches no other file.
  file(GLOB jolt_sources CONFIGURE_DEPENDS jolt/*.cpp)
  if(jolt_sources AND JOLT_INCLUDE AND JOLT_LIBRARY)
    add_library(bench_${name}_jolt STATIC ${jolt_sources})
    rigidvat_compile_settings(bench_${name}_jolt)
    target_include_directories(bench_${name}_jolt PRIVATE ${PROJECT_SOURCE_DIR}/bench)
    target_link_libraries(bench_${name}_jolt PRIVATE rigidvat_dynamics bench_jolt)
    target_link_libraries(bench_${name} PRIVATE bench_${name}_jolt)
    target_compile_definitions(bench_${name} PRIVATE RIGIDVAT_HAVE_JOLT)
  endif()
endfunction()

file(GLOB benchmarks CONFIGURE_DEPENDS */CMakeLists.txt)
foreach(benchmark ${benchmarks})
  get_filename_component(folder ${benchmark} DIRECTORY)
  add_subdirectory(${folder})
endforeach()
