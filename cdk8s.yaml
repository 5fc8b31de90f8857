language: typescript
app: npx tsx examples/cdk8s/main.ts
output: out
