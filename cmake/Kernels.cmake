# toprope_add_kernels(TARGET file... [OPTIONS flag...])
#
# Compiles Ascend C files with the staged compiler and links them into TARGET.
function(toprope_add_kernels target)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "" "OPTIONS")
  foreach(source IN LISTS arg_UNPARSED_ARGUMENTS)
    cmake_path(ABSOLUTE_PATH source)
    cmake_path(GET source FILENAME name)
    set(object ${CMAKE_CURRENT_BINARY_DIR}/${target}.${name}.o)
    add_custom_command(
      OUTPUT ${object}
      COMMAND toprope_command cc -c -O2 -fPIC ${arg_OPTIONS} -MD -MF ${object}.d -x asc ${source} -o ${object}
      DEPENDS ${source} toprope_command
      DEPFILE ${object}.d
      COMMENT "Building ASC object ${name}"
      VERBATIM)
    target_sources(${target} PRIVATE ${object})
  endforeach()
endfunction()
