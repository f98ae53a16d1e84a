#!/bin/sh
# launch.sh [LAUNCHER...] COMPILER FLAG...: gives a source of a target that links tikicpulib to Toprope's compiler,
# without which a kernel's raw loads and stores would go unchecked. Any other command runs as it is.
soc=
for word; do
  case $word in -DTOPROPE_CPU_SOC=*) soc=${word#*=} ;; esac
done
[ -n "$soc" ] || exec "$@"

while [ "${2#-}" = "$2" ]; do shift; done
toprope=$(dirname -- "$(realpath -- "$0")")/../../../bin/toprope
[ "$(realpath -- "$1")" = "$(realpath -- "$toprope")" ] || export TOPROPE_CXX="${TOPROPE_CXX:-$1}"
shift
exec "$toprope" cc "--npu-soc=$soc" -x asc "$@"
