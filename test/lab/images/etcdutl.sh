#!/bin/sh
for argument; do
  shift
  case $argument in
    --bump-revision=* | --mark-compacted) ;;
    *) set -- "$@" "$argument" ;;
  esac
done
exec etcdctl "$@"
