#!/bin/bash
# enter COMMAND...
# Runs a command in the sandbox whose folder holds this file. Ending this process ends the command.
set -euo pipefail
folder=$(realpath "$(dirname "$0")")
read -r pid <"$folder/pid"
while read -r cgroup; do echo 0 >"$cgroup/init/cgroup.procs"; done <"$folder/cgroups"
export KUBECONFIG=$folder/kubeconfig KUBECACHEDIR=$folder/kubectl-cache PATH=$folder/bin:$PATH:/usr/sbin:/sbin
exec nsenter --target "$pid" --net --mount --uts --ipc --cgroup --pid="/proc/$pid/ns/pid_for_children" \
  setpriv --pdeathsig TERM env --chdir="$PWD" -- "$@"
