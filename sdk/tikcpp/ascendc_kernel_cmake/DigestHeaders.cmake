# cmake -DFOLDER=... -DOUTPUT=... -P DigestHeaders.cmake
#
# Writes a header that declares nothing, and touches it only if a header in FOLDER has changed.
cmake_minimum_required(VERSION 3.20)

string(REGEX REPLACE "[][*?]" "[\\0]" literal_folder "${FOLDER}")
file(GLOB headers "${literal_folder}/*.h")
set(content "")
foreach(header IN LISTS headers)
  file(SHA256 "${header}" hash)
  string(APPEND content "/* ${hash} */\n")
endforeach()
file(CONFIGURE OUTPUT "${OUTPUT}" CONTENT "${content}")
