# shellcheck shell=bash
# Source this file, in bash or zsh, to make Toprope stand in for CANN in the current shell.

# Puts the folder $2 first in the list variable $1, once however often this file is sourced.
_toprope_prepend() {
  local rest
  rest=":$(printenv "$1" || true):"
  rest=${rest//":$2:"/:}
  rest=${rest#:}
  rest=${rest%:}
  export "$1=$2${rest:+:$rest}"
}

ASCEND_HOME_PATH=$(dirname -- "$(realpath -- "${BASH_SOURCE[0]:-$0}")")
export ASCEND_HOME_PATH
export ASCEND_TOOLKIT_HOME=$ASCEND_HOME_PATH
export ASCEND_AICPU_PATH=$ASCEND_HOME_PATH
export ASCEND_OPP_PATH=$ASCEND_HOME_PATH/opp
export TOOLCHAIN_HOME=$ASCEND_HOME_PATH/toolkit
# The names that older scripts read.
export ASCEND_HOME_DIR=$ASCEND_HOME_PATH
export ASCEND_INSTALL_PATH=$ASCEND_HOME_PATH
export ASCEND_CANN_PACKAGE_PATH=$ASCEND_HOME_PATH
export DDK_PATH=$ASCEND_HOME_PATH
export NPU_HOST_LIB=$ASCEND_HOME_PATH/lib64

_toprope_prepend PATH "$ASCEND_HOME_PATH/bin"
_toprope_prepend LD_LIBRARY_PATH "$ASCEND_HOME_PATH/lib64"
_toprope_prepend CMAKE_PREFIX_PATH "$ASCEND_HOME_PATH"
_toprope_prepend PYTHONPATH "$ASCEND_HOME_PATH/python/site-packages"

unset -f _toprope_prepend
