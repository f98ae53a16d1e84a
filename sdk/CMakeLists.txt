# Lays out the stage, a working copy of the install tree, and installs it. Whatever a target writes under
# TOPROPE_STAGE is installed.

# Names under which projects link CANN's libraries. All of them are libtoprope.so.
set(shared_library_names
    acl_op_compiler acl_rt acl_rtc ascend_dump ascendalog ascendcl c_sec error_manager exe_graph graph graph_base mmpa
    msprofiler nnopbase platform profapi register rt2_registry runtime unified_dlog)
list(APPEND shared_library_names pem_davinci runtime_camodel) # What `run.sh -r sim` links.
set(static_library_names ascendc_runtime tiling_api)

# CANN's commands. bin/toprope acts on the name that it is called by.
set(command_names bisheng ccec msopprof msprof mssanitizer npu-smi)

# Links are relative, so that the tree can move.
function(stage_link path target)
  cmake_path(GET path PARENT_PATH folder)
  file(MAKE_DIRECTORY ${TOPROPE_STAGE}/${folder})
  file(RELATIVE_PATH relative ${TOPROPE_STAGE}/${folder} ${TOPROPE_STAGE}/${target})
  file(CREATE_LINK ${relative} ${TOPROPE_STAGE}/${path} SYMBOLIC)
endfunction()

file(GLOB_RECURSE files CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} *.sh *.bash *.cmake *.in)
foreach(file IN LISTS files)
  configure_file(${file} ${TOPROPE_STAGE}/${file} COPYONLY)
endforeach()

# A link, so that an edited header needs no build step to take effect.
file(CREATE_LINK ${CMAKE_CURRENT_SOURCE_DIR}/include ${TOPROPE_STAGE}/include SYMBOLIC)

include(${PROJECT_SOURCE_DIR}/cmake/HeaderNames.cmake)

foreach(name IN LISTS shared_library_names)
  stage_link(lib64/lib${name}.so lib64/libtoprope.so)
endforeach()
foreach(name IN LISTS static_library_names)
  # A linker script: a second copy of the simulator in one process would be a second machine.
  file(CONFIGURE OUTPUT ${TOPROPE_STAGE}/lib64/lib${name}.a CONTENT "INPUT(libtoprope.so)\n")
endforeach()
foreach(name IN LISTS command_names)
  stage_link(bin/${name} bin/toprope)
endforeach()

# The other places where CANN's releases have kept the same things.
set(host ${CMAKE_SYSTEM_PROCESSOR}-linux)
foreach(folder compiler tools ${host})
  stage_link(${folder}/tikcpp tikcpp)
endforeach()
foreach(folder acllib runtime ${host})
  stage_link(${folder}/include include)
  stage_link(${folder}/lib64 lib64)
endforeach()
foreach(folder compiler/ccec_compiler tools/bisheng_compiler tools/ccec_compiler)
  stage_link(${folder}/bin/bisheng bin/toprope)
  stage_link(${folder}/bin/ccec bin/toprope)
endforeach()
foreach(folder tools toolkit/tools)
  stage_link(${folder}/tikicpulib/lib/cmake lib/cmake/tikicpulib)
  stage_link(${folder}/tikicpulib/lib/include include)
endforeach()
stage_link(ascendc_devkit/tikcpp/samples/cmake tikcpp/ascendc_kernel_cmake)

add_custom_target(stage ALL)
add_dependencies(stage toprope toprope_command)

install(DIRECTORY include DESTINATION .)
install(DIRECTORY ${TOPROPE_STAGE}/ DESTINATION . USE_SOURCE_PERMISSIONS
        REGEX "/stage/include$" EXCLUDE PATTERN __pycache__ EXCLUDE)
install(FILES ${PROJECT_SOURCE_DIR}/LICENSE DESTINATION share/toprope)
