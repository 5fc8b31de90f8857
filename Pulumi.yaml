name: hypershift-constructs
description: Hosted clusters from stack configuration. docs/pulumi.md lists the keys.
main: examples/pulumi/main.ts
runtime:
  name: nodejs
  options:
    # tsx runs the TypeScript, and resolves `hypershift-constructs` to lib/ with no build.
    typescript: false
    nodeargs: --import tsx
