# How ASC sources are compiled and linked.
include("${CMAKE_CURRENT_LIST_DIR}/ProjectOptions.cmake")

set(CMAKE_ASC_FLAGS_DEBUG_INIT "-O0 -g")
set(CMAKE_ASC_FLAGS_RELEASE_INIT "-O3 -DNDEBUG")
set(CMAKE_ASC_FLAGS_RELWITHDEBINFO_INIT "-O2 -g -DNDEBUG")
set(CMAKE_ASC_FLAGS_MINSIZEREL_INIT "-O2 -DNDEBUG")
cmake_initialize_per_config_variable(CMAKE_ASC_FLAGS "Flags used by the ASC compiler")

set(CMAKE_INCLUDE_FLAG_ASC -I)
set(CMAKE_INCLUDE_SYSTEM_FLAG_ASC "-isystem ")
set(CMAKE_ASC_COMPILE_OPTIONS_PIC -fPIC)
set(CMAKE_ASC_COMPILE_OPTIONS_PIE -fPIC)
set(CMAKE_ASC_COMPILE_OPTIONS_VISIBILITY -fvisibility=)

set(CMAKE_DEPFILE_FLAGS_ASC "-MD -MT <DEP_TARGET> -MF <DEP_FILE>")
set(CMAKE_ASC_DEPFILE_FORMAT gcc)
set(CMAKE_ASC_DEPENDS_USE_COMPILER TRUE)

set(CMAKE_ASC_LINKER_WRAPPER_FLAG "-Wl,")
set(CMAKE_ASC_LINKER_WRAPPER_FLAG_SEP ",")
set(CMAKE_SHARED_LIBRARY_ASC_FLAGS -fPIC)
set(CMAKE_SHARED_LIBRARY_SONAME_ASC_FLAG "-Wl,-soname,")
set(CMAKE_EXE_EXPORTS_ASC_FLAG "-Wl,--export-dynamic")
foreach(kind EXECUTABLE SHARED_LIBRARY)
  set(CMAKE_${kind}_RUNTIME_ASC_FLAG "-Wl,-rpath,")
  set(CMAKE_${kind}_RUNTIME_ASC_FLAG_SEP ":")
  set(CMAKE_${kind}_RPATH_LINK_ASC_FLAG "-Wl,-rpath-link,")
endforeach()

# Sets `result` to the words, each quoted for the shell and followed by a space.
function(_toprope_quote result)
  list(TRANSFORM ARGN REPLACE "(.+)" "\"\\1\" ")
  string(JOIN "" text ${ARGN})
  set(${result} "${text}" PARENT_SCOPE)
endfunction()

# The command has two halves. Editors read the first from compile_commands.json and stop at "--"; the script
# runs the second, whose flags clang does not know.
set(_toprope_editor
    "\"${CMAKE_CURRENT_LIST_DIR}/compile.sh\" -xcuda --cuda-host-only -nocudainc -nocudalib -std=c++17 \
-Xclang -fcuda-allow-variadic-functions \
-isystem \"${TOPROPE_ROOT}/include\" -include toprope/compiler/editor.h")
_toprope_quote(_toprope_launcher ${CMAKE_ASC_COMPILER_LAUNCHER})
set(CMAKE_ASC_COMPILE_OBJECT
    "${_toprope_editor} <DEFINES> <INCLUDES> -- ${_toprope_launcher}<CMAKE_ASC_COMPILER> <DEFINES> <INCLUDES> \
<FLAGS> -o <OBJECT> -x asc -c <SOURCE>")

if(NOT CMAKE_ASC_COMPILER_LINKER)
  set(CMAKE_ASC_COMPILER_LINKER "${CMAKE_ASC_COMPILER}")
endif()
_toprope_quote(_toprope_link ${CMAKE_ASC_LINKER_LAUNCHER} "${CMAKE_ASC_COMPILER_LINKER}")
set(CMAKE_ASC_LINK_EXECUTABLE "${_toprope_link}<FLAGS> <LINK_FLAGS> <OBJECTS> -o <TARGET> <LINK_LIBRARIES>")
set(CMAKE_ASC_CREATE_SHARED_LIBRARY
    "${_toprope_link}-shared -fPIC <LANGUAGE_COMPILE_FLAGS> <LINK_FLAGS> <SONAME_FLAG><TARGET_SONAME> \
<OBJECTS> -o <TARGET> <LINK_LIBRARIES>")
set(CMAKE_ASC_CREATE_SHARED_MODULE "${CMAKE_ASC_CREATE_SHARED_LIBRARY}")

if(NOT CMAKE_ASC_COMPILER_AR)
  set(CMAKE_ASC_COMPILER_AR "${CMAKE_AR}")
endif()
_toprope_quote(_toprope_archive "${CMAKE_ASC_COMPILER_AR}")
set(CMAKE_ASC_ARCHIVE_CREATE "${_toprope_archive}qc <TARGET> <LINK_FLAGS> <OBJECTS>")
set(CMAKE_ASC_ARCHIVE_APPEND "${_toprope_archive}q <TARGET> <LINK_FLAGS> <OBJECTS>")
set(CMAKE_ASC_ARCHIVE_FINISH "<CMAKE_RANLIB> <TARGET>")

set(CMAKE_ASC_INFORMATION_LOADED 1)
