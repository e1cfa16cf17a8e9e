# Run at build time with SOURCE, VERSION and OUTPUT set: defines buildVersion() for the current source code.
file(GLOB_RECURSE files RELATIVE "${SOURCE}" "${SOURCE}/*.cpp" "${SOURCE}/*.hpp")
set(hashes "")
foreach(file ${files})
  file(SHA1 "${SOURCE}/${file}" hash)
  string(APPEND hashes ${hash})
endforeach()
string(SHA1 fingerprint "${hashes}")
string(SUBSTRING ${fingerprint} 0 8 fingerprint)
file(WRITE "${OUTPUT}"
  "#include \"source/version.hpp\"\nstd::string_view rv::buildVersion() { return \"${VERSION}+${fingerprint}\"; }\n")
