# A toolchain file: builds for RIGIDVAT_SYSTEM with the Zig in the folder RIGIDVAT_ZIG. scripts/cross-build uses it.
set(CMAKE_TRY_COMPILE_PLATFORM_VARIABLES RIGIDVAT_SYSTEM RIGIDVAT_ZIG)

# Zig turns off by name each feature that the baseline lacks, and then no function could ask for 512-bit vectors.
set(x64 "-mcpu=baseline+evex512")
if(RIGIDVAT_SYSTEM STREQUAL "windows-x64")
  set(system Windows AMD64 "x86_64-windows-gnu ${x64}")
elseif(RIGIDVAT_SYSTEM STREQUAL "linux-x64")
  set(system Linux x86_64 "x86_64-linux-gnu.2.28 ${x64}")
elseif(RIGIDVAT_SYSTEM STREQUAL "linux-arm64")
  set(system Linux aarch64 "aarch64-linux-gnu.2.28")
elseif(RIGIDVAT_SYSTEM STREQUAL "macos-arm64")
  set(system Darwin arm64 "aarch64-macos.13.0")
else()
  message(FATAL_ERROR "\"${RIGIDVAT_SYSTEM}\" is not a system; use windows-x64, linux-x64, macos-arm64 or linux-arm64")
endif()
list(POP_FRONT system CMAKE_SYSTEM_NAME CMAKE_SYSTEM_PROCESSOR zig_target)

# CMake wants each tool to be one program.
function(rigidvat_zig_tool variable name arguments)
  set(tool ${RIGIDVAT_ZIG}/${RIGIDVAT_SYSTEM}/${name})
  file(CONFIGURE OUTPUT ${tool} CONTENT "#!/bin/sh\nexec '${RIGIDVAT_ZIG}/zig' ${arguments} \"$@\"\n")
  file(CHMOD ${tool} PERMISSIONS OWNER_READ OWNER_WRITE OWNER_EXECUTE)
  set(${variable} ${tool} CACHE FILEPATH "")
endfunction()
# Zig compiles its runtime libraries again for each new setting of these, so even CMake's probes get them.
set(flags "-O2 -s -fno-sanitize=undefined -fomit-frame-pointer")
rigidvat_zig_tool(CMAKE_C_COMPILER clang "cc -target ${zig_target} ${flags}")
rigidvat_zig_tool(CMAKE_CXX_COMPILER clang++ "c++ -target ${zig_target} ${flags}")
rigidvat_zig_tool(CMAKE_AR ar ar)
rigidvat_zig_tool(CMAKE_RANLIB ranlib ranlib)

# Zig would take minutes to build its own resource compiler.
set(CMAKE_RC_COMPILER x86_64-w64-mingw32-windres)
set(CMAKE_RC_FLAGS_INIT --preprocessor=cpp)

# Nothing of the building machine's may get in.
set(CMAKE_FIND_ROOT_PATH ${RIGIDVAT_ZIG}/${RIGIDVAT_SYSTEM})
foreach(kind INCLUDE LIBRARY PACKAGE)
  set(CMAKE_FIND_ROOT_PATH_MODE_${kind} ONLY)
endforeach()
