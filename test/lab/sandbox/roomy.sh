#!/bin/bash
# roomy.sh COMMAND...
# Shows one command a machine of 128 cores and 512 GiB. A kubelet then admits dozens of control planes with the
# resource requests that they have in production. Run it in a mount namespace of its own.
set -euo pipefail
fake=/run/roomy
mkdir -p "$fake"/node/node0/cpu{0..127}/topology
for cpu in {0..127}; do
  echo "$cpu" >"$fake/node/node0/cpu$cpu/topology/core_id"
  echo 0 >"$fake/node/node0/cpu$cpu/topology/physical_package_id"
done
echo 0-127 >"$fake/online"
sed 's/^MemTotal:.*/MemTotal: 536870912 kB/' /proc/meminfo >"$fake/meminfo"

mount --make-slave /sys
mount --make-slave /proc
mount -t tmpfs tmpfs /sys/devices/system
mkdir /sys/devices/system/cpu
cp -r "$fake/node" /sys/devices/system
cp -r "$fake"/node/node0/cpu* "$fake/online" /sys/devices/system/cpu
mount --bind "$fake/meminfo" /proc/meminfo
exec "$@"
