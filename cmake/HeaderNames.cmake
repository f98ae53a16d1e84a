# CANN splits the kernel API over many headers, and programs include them by name. Here each of those names
# gives the whole API, which is precompiled anyway. They are generated under asc/include.
set(basic_parts
    atomic block_sync cache common data_copy determine_compute_sync dump_tensor fixpipe list_tensor mm
    proposal scalar set_atomic swap_mem sys_var utils vec_bilinearinterpolation vec_binary vec_binary_scalar
    vec_brcb vec_cmpsel vec_createvecindex vec_duplicate vec_gather vec_gather_mask vec_mulcast vec_reduce
    vec_scatter vec_ternary_scalar vec_transpose vec_unary vec_vconv vec_vpadding)
list(TRANSFORM basic_parts REPLACE ".+" "kernel_operator_\\0_intf")
set(basic_headers
    ${basic_parts}
    kernel_basic_intf kernel_common kernel_cube_intf kernel_operator_intf kernel_prof_trace_intf kernel_tensor
    kernel_tpipe kernel_type kernel_vec_intf kernel_utils kernel_log kernel_event kernel_macros
    kernel_operator_tensor_trait)

set(high_level_headers
    kernel_api activation/geglu activation/gelu activation/logsoftmax activation/reglu activation/sigmoid
    activation/silu activation/simplesoftmax activation/softmax activation/softmaxflash
    activation/softmaxflashv2 activation/softmaxgrad activation/swiglu activation/swish
    normalization/layernorm normalization/rmsnorm pad/broadcast pad/kernel_operator_pad_intf pad/pad
    quantization/ascend_antiquant quantization/ascend_dequant quantization/ascend_quant reduce/mean
    reduce/reduce reduce/sum sort/sort sort/topk)
set(math_headers
    acos acosh asin asinh atan atanh axpy ceil clamp cos cosh cumsum digamma erf erfc exp floor fmod frac lgamma
    log power round sign sin sinh tan tanh trunc xor)
list(TRANSFORM math_headers PREPEND math/)
list(APPEND high_level_headers ${math_headers})

set(utility_headers std/algorithm std/cmath std/tuple std/type_traits std/utility)

function(forward_headers prefix)
  foreach(name IN LISTS ARGN)
    file(CONFIGURE OUTPUT ${TOPROPE_STAGE}/asc/include/${prefix}${name}.h CONTENT "#include \"kernel_operator.h\"\n")
  endforeach()
endfunction()

forward_headers("" ${basic_headers})
forward_headers(basic_api/ ${basic_headers})
forward_headers(lib/ ${high_level_headers})
forward_headers(adv_api/ ${high_level_headers})
forward_headers(utils/ ${utility_headers})

foreach(name lib/matmul/matmul lib/matmul/matmul_intf lib/matmul/tiling lib/matrix/matmul/matmul
             adv_api/matmul_intf adv_api/matmul/matmul adv_api/matmul/matmul_intf adv_api/matmul/tiling)
  file(CONFIGURE OUTPUT ${TOPROPE_STAGE}/asc/include/${name}.h CONTENT "#include \"lib/matmul_intf.h\"\n")
endforeach()
foreach(name matmul_tiling matmul_tiling_base matmul_tilingdata bmm_tiling)
  foreach(folder lib/matmul adv_api/matmul tiling/matmul)
    file(CONFIGURE OUTPUT ${TOPROPE_STAGE}/asc/include/${folder}/${name}.h
         CONTENT "#include \"tiling/tiling_api.h\"\n")
  endforeach()
endforeach()
foreach(name kern_fwk stub_def)
  file(CONFIGURE OUTPUT ${TOPROPE_STAGE}/asc/include/${name}.h CONTENT "#include \"tikicpulib.h\"\n")
endforeach()
