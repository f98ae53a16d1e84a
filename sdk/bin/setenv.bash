# shellcheck shell=bash
# The name under which run.sh scripts look for set_env.sh.

# shellcheck source=sdk/set_env.sh
source "$(dirname -- "$(realpath -- "${BASH_SOURCE[0]:-$0}")")/../set_env.sh"
