apiVersion: hypershift-constructs.dev/v1beta1
kind: HostedCluster
metadata:
  name: prod
  namespace: clusters
spec:
  platform:
    type: AWS
    aws:
      region: us-east-1
      endpointAccess: PublicAndPrivate
  publishing:
    externalDnsDomain: hcp.example.com
