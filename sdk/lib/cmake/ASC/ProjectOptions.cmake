# Turns the CMAKE_ASC_* variables into flags. They are options of the directory, not part of the compile rule,
# since Make rebuilds after a change only to the former.
function(_toprope_add_project_options)
  set(options "")

  if(CMAKE_ASC_ARCHITECTURES MATCHES "^dav-[0-9a-z-]+$")
    list(APPEND options --npu-arch=${CMAKE_ASC_ARCHITECTURES})
  elseif(CMAKE_ASC_ARCHITECTURES)
    message(FATAL_ERROR "CMAKE_ASC_ARCHITECTURES is '${CMAKE_ASC_ARCHITECTURES}', "
                        "but must be one architecture, such as dav-2201")
  endif()

  if(CMAKE_ASC_RUN_MODE MATCHES "^(npu|cpu|sim)$")
    list(APPEND options --run-mode=${CMAKE_ASC_RUN_MODE})
  elseif(CMAKE_ASC_RUN_MODE)
    message(FATAL_ERROR "CMAKE_ASC_RUN_MODE is '${CMAKE_ASC_RUN_MODE}', but must be npu, cpu or sim")
  endif()

  if(CMAKE_ASC_STANDARD MATCHES "^(98|11|14)$")
    message(WARNING "CMAKE_ASC_STANDARD is ${CMAKE_ASC_STANDARD}, but Ascend C needs C++17, which is used instead")
  elseif(CMAKE_ASC_STANDARD)
    list(APPEND options -std=c++${CMAKE_ASC_STANDARD})
  endif()

  if(CMAKE_ASC_ENABLE_SIMT)
    list(APPEND options --enable-simt)
  endif()

  foreach(option IN LISTS options)
    add_compile_options($<$<COMPILE_LANGUAGE:ASC>:${option}>)
  endforeach()
endfunction()

_toprope_add_project_options()
