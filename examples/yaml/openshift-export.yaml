# What `oc get hostedcluster,nodepool -o yaml` gives for a running cluster.
apiVersion: v1
kind: List
items:
  - apiVersion: hypershift.openshift.io/v1beta1
    kind: HostedCluster
    metadata:
      creationTimestamp: '2026-03-02T09:15:00Z'
      generation: 3
      name: adopted
      namespace: clusters
      resourceVersion: '48211'
      uid: 6f1c2a54-0b3e-4c1d-9a77-3d2f8e5b6c10
    spec:
      clusterID: 0d5f7a1e-62c4-4b8a-8f39-7e21c9b4a5d3
      dns:
        baseDomain: apps.virt.example.com
      fips: false
      infraID: adopted-x7k2p
      platform:
        type: KubeVirt
        kubevirt:
          baseDomainPassthrough: true
      pullSecret:
        name: adopted-pull-secret
      release:
        image: quay.io/openshift-release-dev/ocp-release:4.20.10-multi
      services:
        - { service: Ignition, servicePublishingStrategy: { type: Route } }
        - { service: APIServer, servicePublishingStrategy: { type: LoadBalancer } }
        - { service: Konnectivity, servicePublishingStrategy: { type: Route } }
        - { service: OAuthServer, servicePublishingStrategy: { type: Route } }
    status:
      controlPlaneEndpoint: { host: 192.0.2.40, port: 6443 }
  - apiVersion: hypershift.openshift.io/v1beta1
    kind: NodePool
    metadata:
      name: adopted
      namespace: clusters
      resourceVersion: '48230'
    spec:
      clusterName: adopted
      management:
        upgradeType: Replace
      platform:
        type: KubeVirt
        kubevirt:
          compute: { cores: 4, memory: 16Gi }
      release:
        image: quay.io/openshift-release-dev/ocp-release:4.19.9-multi
      replicas: 2
    status:
      replicas: 2
