apiVersion: v1
kind: Namespace
metadata:
  annotations:
    argocd.argoproj.io/sync-options: Prune=false,Delete=false
    argocd.argoproj.io/sync-wave: '-2'
    kustomize.toolkit.fluxcd.io/prune: disabled
  name: clusters
---
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  annotations:
    argocd.argoproj.io/sync-options: Prune=false,Delete=false
    argocd.argoproj.io/sync-wave: '-2'
    kustomize.toolkit.fluxcd.io/prune: disabled
  name: hostedclusters.hypershift-constructs.dev
spec:
  group: hypershift-constructs.dev
  names:
    categories:
      - hsc
    kind: HostedCluster
    listKind: HostedClusterList
    plural: hostedclusters
    singular: hostedcluster
  scope: Namespaced
  versions:
    - additionalPrinterColumns:
        - jsonPath: .status.conditions[?(@.type=="Ready")].status
          name: Ready
          type: string
        - jsonPath: .status.conditions[?(@.type=="ValidConfiguration")].status
          name: Valid
          type: string
        - jsonPath: .status.version.history[?(@.state=="Completed")].version
          name: Version
          type: string
        - jsonPath: .spec.platform.type
          name: Platform
          type: string
        - jsonPath: .status.conditions[?(@.type=="Available")].status
          name: Available
          type: string
        - jsonPath: .status.conditions[?(@.type=="Progressing")].status
          name: Progressing
          type: string
        - jsonPath: .status.conditions[?(@.type=="Degraded")].status
          name: Degraded
          type: string
        - jsonPath: .status.controlPlaneEndpoint.host
          name: Endpoint
          priority: 1
          type: string
        - jsonPath: .status.conditions[?(@.type=="Progressing")].message
          name: Message
          priority: 1
          type: string
        - jsonPath: .metadata.creationTimestamp
          name: Age
          type: date
      name: v1beta1
      served: true
      storage: true
      subresources:
        status: {}
---
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  annotations:
    argocd.argoproj.io/sync-options: Prune=false,Delete=false
    argocd.argoproj.io/sync-wave: '-2'
    kustomize.toolkit.fluxcd.io/prune: disabled
  name: hostedcontrolplanes.hypershift-constructs.dev
spec:
  group: hypershift-constructs.dev
  names:
    categories:
      - hsc
    kind: HostedControlPlane
    listKind: HostedControlPlaneList
    plural: hostedcontrolplanes
    singular: hostedcontrolplane
  scope: Namespaced
  versions:
    - additionalPrinterColumns:
        - jsonPath: .status.version.history[?(@.state=="Completed")].version
          name: Version
          type: string
        - jsonPath: .spec.platform.type
          name: Platform
          type: string
        - jsonPath: .status.conditions[?(@.type=="Available")].status
          name: Available
          type: string
        - jsonPath: .status.conditions[?(@.type=="Progressing")].status
          name: Progressing
          type: string
        - jsonPath: .status.conditions[?(@.type=="Degraded")].status
          name: Degraded
          type: string
        - jsonPath: .status.controlPlaneEndpoint.host
          name: Endpoint
          priority: 1
          type: string
        - jsonPath: .status.conditions[?(@.type=="Progressing")].message
          name: Message
          priority: 1
          type: string
        - jsonPath: .metadata.creationTimestamp
          name: Age
          type: date
      name: v1beta1
      served: true
      storage: true
      subresources:
        status: {}
---
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  annotations:
    argocd.argoproj.io/sync-options: Prune=false,Delete=false
    argocd.argoproj.io/sync-wave: '-2'
    kustomize.toolkit.fluxcd.io/prune: disabled
  name: nodepools.hypershift-constructs.dev
spec:
  group: hypershift-constructs.dev
  names:
    categories:
      - hsc
    kind: NodePool
    listKind: NodePoolList
    plural: nodepools
    singular: nodepool
  scope: Namespaced
  versions:
    - additionalPrinterColumns:
        - jsonPath: .spec.clusterName
          name: Cluster
          type: string
        - jsonPath: .spec.replicas
          name: Desired
          type: integer
        - jsonPath: .status.replicas
          name: Nodes
          type: integer
        - jsonPath: .status.version
          name: Version
          type: string
        - jsonPath: .status.conditions[?(@.type=="Ready")].status
          name: Ready
          type: string
        - jsonPath: .status.conditions[?(@.type=="Ready")].message
          name: Message
          priority: 1
          type: string
        - jsonPath: .metadata.creationTimestamp
          name: Age
          type: date
      name: v1beta1
      served: true
      storage: true
      subresources:
        status: {}
---
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  annotations:
    argocd.argoproj.io/sync-options: Prune=false,Delete=false
    argocd.argoproj.io/sync-wave: '-2'
    kustomize.toolkit.fluxcd.io/prune: disabled
  name: sharedingressmembers.hypershift-constructs.dev
spec:
  group: hypershift-constructs.dev
  names:
    categories:
      - hsc
    kind: SharedIngressMember
    listKind: SharedIngressMemberList
    plural: sharedingressmembers
    singular: sharedingressmember
  scope: Namespaced
  versions:
    - additionalPrinterColumns:
        - jsonPath: .status.conditions[?(@.type=="Admitted")].status
          name: Admitted
          type: string
        - jsonPath: .status.conditions[?(@.type=="Admitted")].message
          name: Message
          type: string
        - jsonPath: .metadata.creationTimestamp
          name: Age
          type: date
      name: v1beta1
      served: true
      storage: true
      subresources:
        status: {}
---
apiVersion: v1
kind: Namespace
metadata:
  annotations:
    argocd.argoproj.io/sync-options: Prune=false,Delete=false
    argocd.argoproj.io/sync-wave: '-2'
    kustomize.toolkit.fluxcd.io/prune: disabled
  labels:
    pod-security.kubernetes.io/enforce: restricted
    pod-security.kubernetes.io/warn: restricted
  name: hypershift-constructs
---
apiVersion: v1
kind: Namespace
metadata:
  annotations:
    argocd.argoproj.io/sync-options: Prune=false,Delete=false
    argocd.argoproj.io/sync-wave: '-2'
    kustomize.toolkit.fluxcd.io/prune: disabled
  labels:
    pod-security.kubernetes.io/enforce: restricted
    pod-security.kubernetes.io/warn: restricted
  name: hypershift-sharedingress
---
apiVersion: scheduling.k8s.io/v1
kind: PriorityClass
metadata:
  annotations:
    argocd.argoproj.io/sync-wave: '-1'
  name: hypershift-constructs-etcd
preemptionPolicy: Never
value: 100002000
---
apiVersion: scheduling.k8s.io/v1
kind: PriorityClass
metadata:
  annotations:
    argocd.argoproj.io/sync-wave: '-1'
  name: hypershift-constructs-api-critical
preemptionPolicy: Never
value: 100001000
---
apiVersion: scheduling.k8s.io/v1
kind: PriorityClass
metadata:
  annotations:
    argocd.argoproj.io/sync-wave: '-1'
  name: hypershift-constructs-control-plane
preemptionPolicy: Never
value: 100000000
---
apiVersion: v1
kind: ServiceAccount
metadata:
  annotations:
    argocd.argoproj.io/sync-wave: '-1'
  name: hypershift-operator
  namespace: hypershift-constructs
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  annotations:
    argocd.argoproj.io/sync-wave: '-1'
  name: hypershift-constructs-control-plane-operator
rules:
  - apiGroups:
      - ''
    resources:
      - secrets
      - configmaps
      - services
      - serviceaccounts
    verbs:
      - get
      - list
      - watch
      - create
      - patch
      - delete
      - update
  - apiGroups:
      - apps
    resources:
      - deployments
      - statefulsets
    verbs:
      - get
      - list
      - watch
      - create
      - patch
      - delete
  - apiGroups:
      - policy
    resources:
      - poddisruptionbudgets
    verbs:
      - get
      - list
      - watch
      - create
      - patch
      - delete
  - apiGroups:
      - rbac.authorization.k8s.io
    resources:
      - roles
      - rolebindings
    verbs:
      - get
      - list
      - watch
      - create
      - patch
      - delete
  - apiGroups:
      - batch
    resources:
      - cronjobs
      - jobs
    verbs:
      - get
      - list
      - watch
      - create
      - patch
      - delete
  - apiGroups:
      - autoscaling
    resources:
      - horizontalpodautoscalers
    verbs:
      - get
      - list
      - watch
      - create
      - patch
      - delete
  - apiGroups:
      - cluster.x-k8s.io
    resources:
      - clusters
      - machinedeployments
      - machinehealthchecks
    verbs:
      - get
      - list
      - watch
      - create
      - patch
      - delete
  - apiGroups:
      - hypershift-constructs.dev
    resources:
      - externalcontrolplanes
      - externalcontrolplanes/status
    verbs:
      - get
      - list
      - watch
      - create
      - patch
      - delete
  - apiGroups:
      - infrastructure.cluster.x-k8s.io
    resources:
      - '*'
    verbs:
      - get
      - list
      - watch
      - create
      - patch
      - delete
  - apiGroups:
      - capi-provider.agent-install.openshift.io
    resources:
      - '*'
    verbs:
      - get
      - list
      - watch
      - create
      - patch
      - delete
  - apiGroups:
      - cluster.x-k8s.io
    resources:
      - machinesets
      - machines
    verbs:
      - get
      - list
      - watch
  - apiGroups:
      - rbac.authorization.k8s.io
    resourceNames:
      - hypershift-constructs-cluster-api
      - hypershift-constructs-capi-provider
      - hypershift-constructs-cluster-autoscaler
      - hypershift-constructs-capi-provider-aws
      - hypershift-constructs-capi-provider-kubevirt
      - hypershift-constructs-capi-provider-agent
      - hypershift-constructs-capi-provider-openstack
    resources:
      - clusterroles
    verbs:
      - bind
  - apiGroups:
      - hypershift-constructs.dev
    resources:
      - hostedcontrolplanes
    verbs:
      - get
      - list
      - watch
  - apiGroups:
      - hypershift-constructs.dev
    resources:
      - hostedcontrolplanes/status
    verbs:
      - update
  - apiGroups:
      - ''
    resources:
      - pods
    verbs:
      - get
      - list
      - watch
  - apiGroups:
      - ''
    resources:
      - pods/log
    verbs:
      - get
  - apiGroups:
      - ''
    resourceNames:
      - etcd-0
      - etcd-1
      - etcd-2
    resources:
      - pods/eviction
    verbs:
      - create
  - apiGroups:
      - ''
    resources:
      - persistentvolumeclaims
    verbs:
      - list
  - apiGroups:
      - ''
    resourceNames:
      - data-etcd-0
      - data-etcd-1
      - data-etcd-2
    resources:
      - persistentvolumeclaims
    verbs:
      - patch
  - apiGroups:
      - ''
    resourceNames:
      - etcd-0
      - etcd-1
      - etcd-2
      - data-etcd-0
      - data-etcd-1
      - data-etcd-2
    resources:
      - pods
      - persistentvolumeclaims
    verbs:
      - delete
  - apiGroups:
      - ''
    resources:
      - events
    verbs:
      - create
  - apiGroups:
      - coordination.k8s.io
    resources:
      - leases
    verbs:
      - get
      - create
      - update
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  annotations:
    argocd.argoproj.io/sync-wave: '-1'
  name: hypershift-constructs-cluster-api
rules:
  - apiGroups:
      - coordination.k8s.io
    resources:
      - leases
    verbs:
      - get
      - create
      - update
  - apiGroups:
      - ''
    resources:
      - events
    verbs:
      - create
      - patch
  - apiGroups:
      - events.k8s.io
    resources:
      - events
    verbs:
      - create
      - patch
  - apiGroups:
      - infrastructure.cluster.x-k8s.io
    resources:
      - '*'
    verbs:
      - get
      - list
      - watch
      - create
      - update
      - patch
      - delete
  - apiGroups:
      - capi-provider.agent-install.openshift.io
    resources:
      - '*'
    verbs:
      - get
      - list
      - watch
      - create
      - update
      - patch
      - delete
  - apiGroups:
      - cluster.x-k8s.io
    resources:
      - '*'
    verbs:
      - get
      - list
      - watch
      - create
      - update
      - patch
      - delete
  - apiGroups:
      - addons.cluster.x-k8s.io
    resources:
      - '*'
    verbs:
      - get
      - list
      - watch
  - apiGroups:
      - hypershift-constructs.dev
    resources:
      - externalcontrolplanes
    verbs:
      - get
      - list
      - watch
      - patch
      - delete
  - apiGroups:
      - ''
    resources:
      - secrets
      - configmaps
    verbs:
      - get
      - list
      - watch
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  annotations:
    argocd.argoproj.io/sync-wave: '-1'
  name: hypershift-constructs-capi-provider
rules:
  - apiGroups:
      - coordination.k8s.io
    resources:
      - leases
    verbs:
      - get
      - create
      - update
  - apiGroups:
      - ''
    resources:
      - events
    verbs:
      - create
      - patch
  - apiGroups:
      - events.k8s.io
    resources:
      - events
    verbs:
      - create
      - patch
  - apiGroups:
      - infrastructure.cluster.x-k8s.io
    resources:
      - '*'
    verbs:
      - get
      - list
      - watch
      - create
      - update
      - patch
      - delete
  - apiGroups:
      - capi-provider.agent-install.openshift.io
    resources:
      - '*'
    verbs:
      - get
      - list
      - watch
      - create
      - update
      - patch
      - delete
  - apiGroups:
      - cluster.x-k8s.io
    resources:
      - '*'
    verbs:
      - get
      - list
      - watch
  - apiGroups:
      - hypershift-constructs.dev
    resources:
      - externalcontrolplanes
    verbs:
      - get
      - list
      - watch
  - apiGroups:
      - ''
    resources:
      - secrets
    verbs:
      - get
      - list
      - watch
      - create
      - update
      - patch
      - delete
  - apiGroups:
      - ''
    resources:
      - configmaps
    verbs:
      - get
      - list
      - watch
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  annotations:
    argocd.argoproj.io/sync-wave: '-1'
  name: hypershift-constructs-cluster-autoscaler
rules:
  - apiGroups:
      - cluster.x-k8s.io
    resources:
      - machinedeployments
      - machinesets
      - machinepools
    verbs:
      - get
      - list
      - watch
  - apiGroups:
      - cluster.x-k8s.io
    resources:
      - machinedeployments/scale
      - machinesets/scale
      - machines
    verbs:
      - get
      - list
      - watch
      - update
      - patch
  - apiGroups:
      - infrastructure.cluster.x-k8s.io
    resources:
      - '*'
    verbs:
      - get
      - list
      - watch
  - apiGroups:
      - capi-provider.agent-install.openshift.io
    resources:
      - '*'
    verbs:
      - get
      - list
      - watch
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  annotations:
    argocd.argoproj.io/sync-wave: '-1'
  name: hypershift-constructs-capi-provider-aws
rules:
  - apiGroups:
      - controlplane.cluster.x-k8s.io
    resources:
      - kubeadmcontrolplanes
    verbs:
      - get
      - list
      - watch
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  annotations:
    argocd.argoproj.io/sync-wave: '-1'
  name: hypershift-constructs-capi-provider-kubevirt
rules:
  - apiGroups:
      - ''
    resources:
      - services
    verbs:
      - get
      - list
      - watch
  - apiGroups:
      - kubevirt.io
    resources:
      - virtualmachines
    verbs:
      - get
      - list
      - watch
      - create
      - update
      - patch
      - delete
  - apiGroups:
      - kubevirt.io
    resources:
      - virtualmachineinstances
    verbs:
      - get
      - list
      - watch
      - delete
  - apiGroups:
      - cdi.kubevirt.io
    resources:
      - datavolumes
    verbs:
      - get
      - list
      - watch
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  annotations:
    argocd.argoproj.io/sync-wave: '-1'
  name: hypershift-constructs-capi-provider-agent
rules:
  - apiGroups:
      - hive.openshift.io
    resources:
      - clusterdeployments
      - clusterdeployments/finalizers
    verbs:
      - get
      - list
      - watch
      - create
      - update
      - patch
      - delete
  - apiGroups:
      - extensions.hive.openshift.io
    resources:
      - agentclusterinstalls
    verbs:
      - get
      - list
      - watch
      - create
      - update
      - patch
      - delete
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  annotations:
    argocd.argoproj.io/sync-wave: '-1'
  name: hypershift-constructs-capi-provider-openstack
rules:
  - apiGroups:
      - ipam.cluster.x-k8s.io
    resources:
      - ipaddressclaims
      - ipaddresses
    verbs:
      - get
      - list
      - watch
  - apiGroups:
      - openstack.k-orc.cloud
    resources:
      - images
    verbs:
      - get
      - list
      - watch
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  annotations:
    argocd.argoproj.io/sync-wave: '-1'
  name: hypershift-constructs-read-crds
rules:
  - apiGroups:
      - apiextensions.k8s.io
    resources:
      - customresourcedefinitions
    verbs:
      - get
      - list
      - watch
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  annotations:
    argocd.argoproj.io/sync-wave: '-1'
  name: hypershift-constructs-claim-agents
rules:
  - apiGroups:
      - agent-install.openshift.io
    resources:
      - agents
    verbs:
      - get
      - list
      - watch
      - update
      - patch
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  annotations:
    argocd.argoproj.io/sync-wave: '-1'
  name: hypershift-constructs-operator
rules:
  - apiGroups:
      - hypershift-constructs.dev
    resources:
      - hostedclusters
    verbs:
      - get
      - list
      - watch
      - patch
  - apiGroups:
      - hypershift-constructs.dev
    resources:
      - nodepools
    verbs:
      - get
      - list
      - watch
      - patch
      - delete
  - apiGroups:
      - hypershift-constructs.dev
    resources:
      - hostedclusters/status
      - nodepools/status
    verbs:
      - update
  - apiGroups:
      - hypershift-constructs.dev
    resources:
      - hostedcontrolplanes
    verbs:
      - get
      - list
      - watch
      - create
      - patch
      - delete
  - apiGroups:
      - ''
    resources:
      - namespaces
    verbs:
      - get
      - list
      - watch
      - create
      - patch
      - delete
  - apiGroups:
      - ''
    resources:
      - events
    verbs:
      - create
  - apiGroups:
      - coordination.k8s.io
    resourceNames:
      - control-plane-operator
    resources:
      - leases
    verbs:
      - list
      - watch
  - apiGroups:
      - ''
    resources:
      - nodes
    verbs:
      - list
      - watch
  - apiGroups:
      - admissionregistration.k8s.io
    resources:
      - validatingadmissionpolicies
      - validatingadmissionpolicybindings
    verbs:
      - get
      - list
      - watch
  - apiGroups:
      - admissionregistration.k8s.io
    resourceNames:
      - hypershift-constructs-keep-clusters
      - hypershift-constructs-keep-control-planes
      - hypershift-constructs-keep-keys
      - hypershift-constructs-keep-installation
      - hypershift-constructs-match-edge
      - hypershift-constructs-match-pools
    resources:
      - validatingadmissionpolicies
      - validatingadmissionpolicybindings
    verbs:
      - create
      - patch
      - delete
  - apiGroups:
      - certificates.k8s.io
    resources:
      - certificatesigningrequests
    verbs:
      - get
      - list
      - watch
  - apiGroups:
      - certificates.k8s.io
    resources:
      - certificatesigningrequests/status
    verbs:
      - update
  - apiGroups:
      - certificates.k8s.io
    resourceNames:
      - hypershift-constructs.dev/*
    resources:
      - signers
    verbs:
      - sign
  - apiGroups:
      - ''
    resources:
      - secrets
      - configmaps
      - serviceaccounts
    verbs:
      - get
      - list
      - watch
      - create
      - patch
      - delete
  - apiGroups:
      - apps
    resources:
      - deployments
    verbs:
      - get
      - list
      - watch
      - create
      - patch
      - delete
  - apiGroups:
      - rbac.authorization.k8s.io
    resources:
      - rolebindings
    verbs:
      - get
      - list
      - watch
      - create
      - patch
      - delete
  - apiGroups:
      - rbac.authorization.k8s.io
    resourceNames:
      - hypershift-constructs-control-plane-operator
    resources:
      - clusterroles
    verbs:
      - bind
  - apiGroups:
      - ''
    resources:
      - services
    verbs:
      - get
      - list
      - watch
      - create
      - patch
      - delete
  - apiGroups:
      - policy
    resources:
      - poddisruptionbudgets
    verbs:
      - get
      - list
      - watch
      - create
      - patch
      - delete
  - apiGroups:
      - networking.k8s.io
    resources:
      - networkpolicies
    verbs:
      - get
      - list
      - watch
      - create
      - patch
      - delete
  - apiGroups:
      - hypershift-constructs.dev
    resources:
      - sharedingressmembers
    verbs:
      - get
      - list
      - watch
      - create
      - patch
      - delete
  - apiGroups:
      - gateway.networking.k8s.io
    resources:
      - tlsroutes
    verbs:
      - get
      - list
      - watch
      - create
      - patch
      - delete
  - apiGroups:
      - route.openshift.io
    resources:
      - routes
    verbs:
      - get
      - list
      - watch
      - create
      - patch
      - delete
  - apiGroups:
      - route.openshift.io
    resources:
      - routes/custom-host
    verbs:
      - create
      - update
  - apiGroups:
      - operator.openshift.io
    resources:
      - ingresscontrollers
    verbs:
      - get
      - list
      - watch
      - create
      - patch
      - delete
  - apiGroups:
      - discovery.k8s.io
    resources:
      - endpointslices
    verbs:
      - get
      - list
      - watch
      - create
      - patch
      - delete
  - apiGroups:
      - apps
    resources:
      - deployments/scale
    verbs:
      - patch
  - apiGroups:
      - apps
    resourceNames:
      - etcd
    resources:
      - statefulsets/scale
    verbs:
      - patch
  - apiGroups:
      - monitoring.coreos.com
    resources:
      - podmonitors
    verbs:
      - get
      - list
      - watch
      - create
      - patch
      - delete
  - apiGroups:
      - ''
    resources:
      - nodes
    verbs:
      - get
      - list
      - watch
  - apiGroups:
      - networking.k8s.io
    resources:
      - servicecidrs
    verbs:
      - list
  - apiGroups:
      - crd.projectcalico.org
    resources:
      - ippools
    verbs:
      - list
  - apiGroups:
      - cilium.io
    resources:
      - ciliumnetworkpolicies
    verbs:
      - get
      - list
      - watch
      - create
      - patch
      - delete
  - apiGroups:
      - cluster.x-k8s.io
    resources:
      - clusters
      - machinedeployments
      - machinehealthchecks
    verbs:
      - list
      - delete
  - apiGroups:
      - hypershift-constructs.dev
    resources:
      - externalcontrolplanes
      - externalcontrolplanes/status
    verbs:
      - list
      - delete
  - apiGroups:
      - infrastructure.cluster.x-k8s.io
    resources:
      - '*'
    verbs:
      - list
      - delete
  - apiGroups:
      - capi-provider.agent-install.openshift.io
    resources:
      - '*'
    verbs:
      - list
      - delete
  - apiGroups:
      - cluster.x-k8s.io
    resources:
      - machines
    verbs:
      - list
      - patch
  - apiGroups:
      - rbac.authorization.k8s.io
    resources:
      - clusterrolebindings
    verbs:
      - get
      - list
      - watch
      - create
      - patch
      - delete
  - apiGroups:
      - rbac.authorization.k8s.io
    resourceNames:
      - hypershift-constructs-read-crds
      - hypershift-constructs-claim-agents
    resources:
      - clusterroles
    verbs:
      - bind
  - apiGroups:
      - ''
    resources:
      - secrets
      - configmaps
      - services
      - serviceaccounts
    verbs:
      - list
      - delete
  - apiGroups:
      - apps
    resources:
      - deployments
      - statefulsets
    verbs:
      - list
      - delete
  - apiGroups:
      - policy
    resources:
      - poddisruptionbudgets
    verbs:
      - list
      - delete
  - apiGroups:
      - rbac.authorization.k8s.io
    resources:
      - roles
      - rolebindings
    verbs:
      - list
      - delete
  - apiGroups:
      - batch
    resources:
      - cronjobs
      - jobs
    verbs:
      - list
      - delete
  - apiGroups:
      - autoscaling
    resources:
      - horizontalpodautoscalers
    verbs:
      - list
      - delete
  - apiGroups:
      - ''
    resources:
      - pods
      - persistentvolumeclaims
    verbs:
      - list
      - delete
  - apiGroups:
      - coordination.k8s.io
    resourceNames:
      - control-plane-operator
    resources:
      - leases
    verbs:
      - delete
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRoleBinding
metadata:
  annotations:
    argocd.argoproj.io/sync-wave: '-1'
  name: hypershift-constructs-operator
roleRef:
  apiGroup: rbac.authorization.k8s.io
  kind: ClusterRole
  name: hypershift-constructs-operator
subjects:
  - kind: ServiceAccount
    name: hypershift-operator
    namespace: hypershift-constructs
---
apiVersion: rbac.authorization.k8s.io/v1
kind: Role
metadata:
  annotations:
    argocd.argoproj.io/sync-wave: '-1'
  name: hypershift-operator
  namespace: hypershift-constructs
rules:
  - apiGroups:
      - batch
    resources:
      - jobs
    verbs:
      - create
  - apiGroups:
      - ''
    resources:
      - pods
      - events
    verbs:
      - list
      - watch
  - apiGroups:
      - coordination.k8s.io
    resources:
      - leases
    verbs:
      - get
      - create
      - update
---
apiVersion: rbac.authorization.k8s.io/v1
kind: RoleBinding
metadata:
  annotations:
    argocd.argoproj.io/sync-wave: '-1'
  name: hypershift-operator
  namespace: hypershift-constructs
roleRef:
  apiGroup: rbac.authorization.k8s.io
  kind: Role
  name: hypershift-operator
subjects:
  - kind: ServiceAccount
    name: hypershift-operator
    namespace: hypershift-constructs
---
apiVersion: v1
kind: ServiceAccount
metadata:
  annotations:
    argocd.argoproj.io/sync-wave: '-1'
  name: waker
  namespace: hypershift-constructs
---
apiVersion: rbac.authorization.k8s.io/v1
kind: Role
metadata:
  annotations:
    argocd.argoproj.io/sync-wave: '-1'
  name: waker
  namespace: hypershift-constructs
rules:
  - apiGroups:
      - ''
    resources:
      - configmaps
    verbs:
      - list
      - watch
  - apiGroups:
      - ''
    resources:
      - events
    verbs:
      - create
---
apiVersion: rbac.authorization.k8s.io/v1
kind: RoleBinding
metadata:
  annotations:
    argocd.argoproj.io/sync-wave: '-1'
  name: waker
  namespace: hypershift-constructs
roleRef:
  apiGroup: rbac.authorization.k8s.io
  kind: Role
  name: waker
subjects:
  - kind: ServiceAccount
    name: waker
    namespace: hypershift-constructs
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicy
metadata:
  annotations:
    argocd.argoproj.io/sync-wave: '-1'
  name: hypershift-constructs-protect-hostedclusters
spec:
  matchConstraints:
    resourceRules:
      - apiGroups:
          - hypershift-constructs.dev
        apiVersions:
          - '*'
        operations:
          - DELETE
        resources:
          - hostedclusters
  validations:
    - expression: oldObject.kind != 'HostedCluster' || !oldObject.spec.?deletionProtection.orValue(true)
      message: 'this cluster is protected from deletion: set the HostedCluster''s spec.deletionProtection to false first'
      reason: Forbidden
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicyBinding
metadata:
  annotations:
    argocd.argoproj.io/sync-wave: '-1'
  name: hypershift-constructs-protect-hostedclusters
spec:
  policyName: hypershift-constructs-protect-hostedclusters
  validationActions:
    - Deny
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicy
metadata:
  annotations:
    argocd.argoproj.io/sync-wave: '-1'
  name: hypershift-constructs-protect-namespaces
spec:
  matchConstraints:
    objectSelector:
      matchLabels:
        hypershift-constructs.dev/deletion-protection: 'true'
    resourceRules:
      - apiGroups:
          - ''
        apiVersions:
          - '*'
        operations:
          - DELETE
        resources:
          - namespaces
  validations:
    - expression: oldObject.kind != 'Namespace'
      message: 'this namespace holds a protected cluster''s data: set the HostedCluster''s spec.deletionProtection to false first'
      reason: Forbidden
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicyBinding
metadata:
  annotations:
    argocd.argoproj.io/sync-wave: '-1'
  name: hypershift-constructs-protect-namespaces
spec:
  policyName: hypershift-constructs-protect-namespaces
  validationActions:
    - Deny
---
apiVersion: monitoring.coreos.com/v1
kind: PodMonitor
metadata:
  annotations:
    argocd.argoproj.io/sync-wave: '-1'
  name: hypershift-operator
  namespace: hypershift-constructs
spec:
  podMetricsEndpoints:
    - port: metrics
  selector:
    matchLabels:
      app: hypershift-operator
---
apiVersion: monitoring.coreos.com/v1
kind: PrometheusRule
metadata:
  annotations:
    argocd.argoproj.io/sync-wave: '-1'
  name: hypershift-operator
  namespace: hypershift-constructs
spec:
  groups:
    - name: hosted-clusters
      rules:
        - alert: HostedClusterAPIErrors
          annotations:
            summary: More than 5% of the requests to the API of {{ $labels.cluster_namespace }}/{{ $labels.cluster }} fail.
          expr: sum by (cluster_namespace, cluster) (rate(apiserver_request_total{job="hosted-kube-apiserver",code=~"5.."}[5m])) / sum by (cluster_namespace, cluster) (rate(apiserver_request_total{job="hosted-kube-apiserver"}[5m])) > 0.05
          for: 10m
          labels:
            severity: critical
        - alert: HostedClusterAPISlow
          annotations:
            summary: One in a hundred requests for a single object of {{ $labels.cluster_namespace }}/{{ $labels.cluster }} takes more than a second.
          expr: histogram_quantile(0.99, sum by (cluster_namespace, cluster, le) (rate(apiserver_request_sli_duration_seconds_bucket{job="hosted-kube-apiserver",verb=~"GET|POST|PUT|PATCH|APPLY|DELETE",subresource!~"exec|attach|log|portforward|proxy"}[5m]))) > 1
          for: 15m
          labels:
            severity: warning
        - alert: HostedClusterEtcdLarge
          annotations:
            summary: 'The etcd database of {{ $labels.cluster_namespace }}/{{ $labels.cluster }} has reached 65% of its quota: raise the size of its volume.'
          expr: max by (cluster_namespace, cluster) (etcd_mvcc_db_total_size_in_bytes{job="hosted-etcd"} / etcd_server_quota_backend_bytes{job="hosted-etcd"}) > 0.65
          for: 30m
          labels:
            severity: warning
        - alert: HostedClusterAuditEventsLost
          annotations:
            summary: '{{ $labels.cluster_namespace }}/{{ $labels.cluster }} drops audit events, as its webhook does not take them.'
          expr: sum by (cluster_namespace, cluster) (rate(apiserver_audit_error_total{job="hosted-kube-apiserver"}[5m])) > 0
          for: 10m
          labels:
            severity: warning
        - alert: HostedClusterKMSUnavailable
          annotations:
            summary: The KMS of {{ $labels.cluster_namespace }}/{{ $labels.cluster }} does not work, so Secrets cannot be written.
          expr: max by (cluster_namespace, cluster) (hsc_cluster_condition{type="KMSAvailable"}) == 0
          for: 5m
          labels:
            severity: critical
        - alert: HostedClusterOperatorDown
          annotations:
            summary: No HyperShift operator leads, so no other alert can be trusted.
          expr: absent(hsc_leader{container="hypershift-operator"} == 1)
          for: 10m
          labels:
            severity: critical
        - alert: HostedClusterUnavailable
          annotations:
            summary: The API of {{ $labels.cluster_namespace }}/{{ $labels.cluster }} does not serve, or nothing watches it.
          expr: (max by (cluster_namespace, cluster) (hsc_cluster_condition{type="Available"}) == 0) unless on (cluster_namespace, cluster) max by (cluster_namespace, cluster) (hsc_cluster_condition{type="Hibernated"}) == 1
          for: 10m
          labels:
            severity: critical
        - alert: HostedClusterNodesCutOff
          annotations:
            summary: 'The nodes of {{ $labels.cluster_namespace }}/{{ $labels.cluster }} and its API server cannot reach each other: webhooks and kubectl logs fail.'
          expr: max by (cluster_namespace, cluster) (hsc_cluster_condition{type="DataPlaneConnectionAvailable"}) == 0
          for: 10m
          labels:
            severity: critical
        - alert: HostedClusterEtcdLowOnSpace
          annotations:
            summary: 'The etcd database of {{ $labels.cluster_namespace }}/{{ $labels.cluster }} is full or nearly so: see the condition EtcdHasSpace.'
          expr: max by (cluster_namespace, cluster) (hsc_cluster_condition{type="EtcdHasSpace"}) == 0
          for: 5m
          labels:
            severity: critical
        - alert: HostedClusterNetworkPoliciesIgnored
          annotations:
            summary: The management cluster ignores NetworkPolicies, so other tenants can reach the control plane of {{ $labels.cluster_namespace }}/{{ $labels.cluster }}.
          expr: max by (cluster_namespace, cluster) (hsc_cluster_condition{type="NetworkPoliciesEnforced"}) == 0
          for: 5m
          labels:
            severity: critical
        - alert: HostedClusterRolloutStalled
          annotations:
            summary: '{{ $labels.cluster_namespace }}/{{ $labels.cluster }} has not come back with the new operator image, so the rollout has halted.'
          expr: max by (cluster_namespace, cluster) (hsc_cluster_condition{type="OperatorRolloutStalled"}) == 1
          for: 5m
          labels:
            severity: warning
        - alert: HostedClusterNodePoolNotReady
          annotations:
            summary: The pool {{ $labels.node_pool }} of {{ $labels.cluster_namespace }}/{{ $labels.cluster }} is not ready.
          expr: (max by (cluster_namespace, cluster, node_pool) (hsc_node_pool_ready) == 0) unless on (cluster_namespace, cluster) max by (cluster_namespace, cluster) (hsc_cluster_condition{type="Hibernated"}) == 1
          for: 30m
          labels:
            severity: warning
        - alert: HostedClusterNotReady
          annotations:
            summary: 'A change to {{ $labels.cluster_namespace }}/{{ $labels.cluster }} has not finished: see the condition Ready.'
          expr: (max by (cluster_namespace, cluster) (hsc_cluster_condition{type="Ready"}) == 0) unless on (cluster_namespace, cluster) max by (cluster_namespace, cluster) (hsc_cluster_condition{type="Available"}) == 0 unless on (cluster_namespace, cluster) max by (cluster_namespace, cluster) (hsc_cluster_condition{type="ValidConfiguration"}) == 0 unless on (cluster_namespace, cluster) max by (cluster_namespace, cluster) (hsc_cluster_condition{type="ReconciliationActive"}) == 0 unless on (cluster_namespace, cluster) max by (cluster_namespace, cluster) (hsc_cluster_condition{type="Degraded"}) == 1 unless on (cluster_namespace, cluster) max by (cluster_namespace, cluster) (hsc_cluster_condition{type="Upgrading"}) == 1 unless on (cluster_namespace, cluster) max by (cluster_namespace, cluster) (hsc_cluster_condition{type="OperatorRolloutStalled"}) == 1
          for: 30m
          labels:
            severity: warning
        - alert: HostedClusterDegraded
          annotations:
            summary: '{{ $labels.cluster_namespace }}/{{ $labels.cluster }} is degraded: see its conditions.'
          expr: max by (cluster_namespace, cluster) (hsc_cluster_condition{type="Degraded"}) == 1
          for: 15m
          labels:
            severity: warning
        - alert: HostedClusterRefused
          annotations:
            summary: The spec of {{ $labels.cluster_namespace }}/{{ $labels.cluster }} is refused, so changes are not applied.
          expr: max by (cluster_namespace, cluster) (hsc_cluster_condition{type="ValidConfiguration"}) == 0
          for: 15m
          labels:
            severity: warning
        - alert: HostedClusterUpgradeStuck
          annotations:
            summary: The upgrade of {{ $labels.cluster_namespace }}/{{ $labels.cluster }} has not finished.
          expr: (max by (cluster_namespace, cluster) (hsc_cluster_condition{type="Upgrading"}) == 1) unless on (cluster_namespace, cluster) max by (cluster_namespace, cluster) (hsc_cluster_condition{type="Hibernated"}) == 1
          for: 1h
          labels:
            severity: warning
        - alert: HostedClusterEtcdMemberDown
          annotations:
            summary: An etcd member of {{ $labels.cluster_namespace }}/{{ $labels.cluster }} is down.
          expr: max by (cluster_namespace, cluster) (hsc_cluster_condition{type="EtcdMembersHealthy"}) == 0
          for: 15m
          labels:
            severity: warning
        - alert: HostedClusterCertificateExpiring
          annotations:
            summary: 'A certificate of {{ $labels.cluster_namespace }}/{{ $labels.cluster }} ends within a week: see status.firstCertificateExpiry.'
          expr: (max by (cluster_namespace, cluster) (hsc_cluster_certificate_expiry_timestamp_seconds) - time() < 7 * 86400) unless on (cluster_namespace, cluster) max by (cluster_namespace, cluster) (hsc_cluster_condition{type="Hibernated"}) == 1
          for: 10m
          labels:
            severity: critical
        - alert: HostedClusterBackupFailing
          annotations:
            summary: The last backup of {{ $labels.cluster_namespace }}/{{ $labels.cluster }} failed.
          expr: (max by (cluster_namespace, cluster) (hsc_cluster_condition{type="BackupSucceeded"}) == 0) unless on (cluster_namespace, cluster) max by (cluster_namespace, cluster) (hsc_cluster_condition{type="Hibernated"}) == 1
          for: 15m
          labels:
            severity: warning
        - alert: HostedClusterBackupOverdue
          annotations:
            summary: '{{ $labels.cluster_namespace }}/{{ $labels.cluster }} has had no backup for 26 hours.'
          expr: (time() - max by (cluster_namespace, cluster) (hsc_cluster_last_backup_timestamp_seconds) > 26 * 3600) unless on (cluster_namespace, cluster) max by (cluster_namespace, cluster) (hsc_cluster_condition{type="Hibernated"}) == 1
          for: 15m
          labels:
            severity: critical
---
apiVersion: v1
data:
  hosted-clusters.json: '{"uid":"hosted-clusters","title":"Hosted cluster","schemaVersion":39,"time":{"from":"now-3h","to":"now"},"templating":{"list":[{"name":"datasource","type":"datasource","query":"prometheus"},{"name":"cluster_namespace","type":"query","datasource":{"type":"prometheus","uid":"${datasource}"},"query":"label_values(hsc_cluster_condition, cluster_namespace)","refresh":2,"sort":1},{"name":"cluster","type":"query","datasource":{"type":"prometheus","uid":"${datasource}"},"query":"label_values(hsc_cluster_condition{cluster_namespace=\"$cluster_namespace\"}, cluster)","refresh":2,"sort":1}]},"panels":[{"id":1,"type":"timeseries","title":"Conditions","datasource":{"type":"prometheus","uid":"${datasource}"},"gridPos":{"w":8,"h":8,"x":0,"y":0},"fieldConfig":{"defaults":{"unit":"none"},"overrides":[]},"targets":[{"refId":"A","expr":"max by (type) (hsc_cluster_condition{cluster_namespace=\"$cluster_namespace\",cluster=\"$cluster\",type=~\"Ready|Available|Degraded\"})","legendFormat":"{{type}}"}]},{"id":2,"type":"timeseries","title":"Pods that answer","datasource":{"type":"prometheus","uid":"${datasource}"},"gridPos":{"w":8,"h":8,"x":8,"y":0},"fieldConfig":{"defaults":{"unit":"none"},"overrides":[]},"targets":[{"refId":"A","expr":"sum by (job) (up{cluster_namespace=\"$cluster_namespace\",cluster=\"$cluster\"})","legendFormat":"{{job}}"}]},{"id":3,"type":"timeseries","title":"API requests by status","datasource":{"type":"prometheus","uid":"${datasource}"},"gridPos":{"w":8,"h":8,"x":16,"y":0},"fieldConfig":{"defaults":{"unit":"reqps"},"overrides":[]},"targets":[{"refId":"A","expr":"sum by (code) (rate(apiserver_request_total{cluster_namespace=\"$cluster_namespace\",cluster=\"$cluster\",job=\"hosted-kube-apiserver\"}[$__rate_interval]))","legendFormat":"{{code}}"}]},{"id":4,"type":"timeseries","title":"API latency, 99th percentile","datasource":{"type":"prometheus","uid":"${datasource}"},"gridPos":{"w":8,"h":8,"x":0,"y":8},"fieldConfig":{"defaults":{"unit":"s"},"overrides":[]},"targets":[{"refId":"A","expr":"histogram_quantile(0.99, sum by (verb, le) (rate(apiserver_request_sli_duration_seconds_bucket{cluster_namespace=\"$cluster_namespace\",cluster=\"$cluster\",job=\"hosted-kube-apiserver\",verb=~\"GET|POST|PUT|PATCH|APPLY|DELETE\",subresource!~\"exec|attach|log|portforward|proxy\"}[$__rate_interval])))","legendFormat":"{{verb}}"}]},{"id":5,"type":"timeseries","title":"API requests in flight","datasource":{"type":"prometheus","uid":"${datasource}"},"gridPos":{"w":8,"h":8,"x":8,"y":8},"fieldConfig":{"defaults":{"unit":"none"},"overrides":[]},"targets":[{"refId":"A","expr":"sum by (request_kind) (apiserver_current_inflight_requests{cluster_namespace=\"$cluster_namespace\",cluster=\"$cluster\",job=\"hosted-kube-apiserver\"})","legendFormat":"{{request_kind}}"}]},{"id":6,"type":"timeseries","title":"etcd database","datasource":{"type":"prometheus","uid":"${datasource}"},"gridPos":{"w":8,"h":8,"x":16,"y":8},"fieldConfig":{"defaults":{"unit":"bytes"},"overrides":[]},"targets":[{"refId":"A","expr":"max(etcd_mvcc_db_total_size_in_bytes{cluster_namespace=\"$cluster_namespace\",cluster=\"$cluster\",job=\"hosted-etcd\"})","legendFormat":"size"},{"refId":"B","expr":"max(etcd_mvcc_db_total_size_in_use_in_bytes{cluster_namespace=\"$cluster_namespace\",cluster=\"$cluster\",job=\"hosted-etcd\"})","legendFormat":"in use"},{"refId":"C","expr":"min(etcd_server_quota_backend_bytes{cluster_namespace=\"$cluster_namespace\",cluster=\"$cluster\",job=\"hosted-etcd\"})","legendFormat":"quota"}]},{"id":7,"type":"timeseries","title":"etcd log sync, 99th percentile","datasource":{"type":"prometheus","uid":"${datasource}"},"gridPos":{"w":8,"h":8,"x":0,"y":16},"fieldConfig":{"defaults":{"unit":"s"},"overrides":[]},"targets":[{"refId":"A","expr":"histogram_quantile(0.99, sum by (pod, le) (rate(etcd_disk_wal_fsync_duration_seconds_bucket{cluster_namespace=\"$cluster_namespace\",cluster=\"$cluster\",job=\"hosted-etcd\"}[$__rate_interval])))","legendFormat":"{{pod}}"}]},{"id":8,"type":"timeseries","title":"Deepest controller queues","datasource":{"type":"prometheus","uid":"${datasource}"},"gridPos":{"w":8,"h":8,"x":8,"y":16},"fieldConfig":{"defaults":{"unit":"none"},"overrides":[]},"targets":[{"refId":"A","expr":"topk(5, sum by (name) (workqueue_depth{cluster_namespace=\"$cluster_namespace\",cluster=\"$cluster\",job=\"hosted-kube-controller-manager\"}))","legendFormat":"{{name}}"}]},{"id":9,"type":"timeseries","title":"Pending pods","datasource":{"type":"prometheus","uid":"${datasource}"},"gridPos":{"w":8,"h":8,"x":16,"y":16},"fieldConfig":{"defaults":{"unit":"none"},"overrides":[]},"targets":[{"refId":"A","expr":"sum by (queue) (scheduler_pending_pods{cluster_namespace=\"$cluster_namespace\",cluster=\"$cluster\"})","legendFormat":"{{queue}}"}]},{"id":10,"type":"timeseries","title":"CPU","datasource":{"type":"prometheus","uid":"${datasource}"},"gridPos":{"w":8,"h":8,"x":0,"y":24},"fieldConfig":{"defaults":{"unit":"none"},"overrides":[]},"targets":[{"refId":"A","expr":"sum by (job) (rate(process_cpu_seconds_total{cluster_namespace=\"$cluster_namespace\",cluster=\"$cluster\"}[$__rate_interval]))","legendFormat":"{{job}}"}]},{"id":11,"type":"timeseries","title":"Memory","datasource":{"type":"prometheus","uid":"${datasource}"},"gridPos":{"w":8,"h":8,"x":8,"y":24},"fieldConfig":{"defaults":{"unit":"bytes"},"overrides":[]},"targets":[{"refId":"A","expr":"sum by (job) (process_resident_memory_bytes{cluster_namespace=\"$cluster_namespace\",cluster=\"$cluster\"})","legendFormat":"{{job}}"}]}]}'
kind: ConfigMap
metadata:
  annotations:
    argocd.argoproj.io/sync-wave: '-1'
  labels:
    grafana_dashboard: '1'
  name: hosted-clusters-dashboard
  namespace: hypershift-constructs
---
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata:
  annotations:
    argocd.argoproj.io/sync-wave: '-1'
  name: hypershift-operator
  namespace: hypershift-constructs
spec:
  ingress:
    - from:
        - namespaceSelector:
            matchLabels:
              network.openshift.io/policy-group: monitoring
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: monitoring
      ports:
        - port: metrics
          protocol: TCP
    - from:
        - podSelector:
            matchLabels:
              app: network-probe
      ports:
        - port: 8082
          protocol: TCP
    - from:
        - podSelector:
            matchLabels:
              app: network-probe
      ports:
        - port: 8083
          protocol: TCP
  podSelector:
    matchLabels:
      app: hypershift-operator
  policyTypes:
    - Ingress
---
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata:
  annotations:
    argocd.argoproj.io/sync-wave: '-1'
  name: network-probe
  namespace: hypershift-constructs
spec:
  egress:
    - ports:
        - port: 8082
          protocol: TCP
        - port: 8084
          protocol: TCP
      to:
        - podSelector:
            matchLabels:
              app: hypershift-operator
  podSelector:
    matchLabels:
      app: network-probe
  policyTypes:
    - Egress
---
apiVersion: apps/v1
kind: Deployment
metadata:
  annotations:
    argocd.argoproj.io/sync-wave: '-1'
  labels:
    app: hypershift-operator
  name: hypershift-operator
  namespace: hypershift-constructs
spec:
  replicas: 2
  selector:
    matchLabels:
      app: hypershift-operator
  template:
    metadata:
      labels:
        app: hypershift-operator
    spec:
      containers:
        - command:
            - node
            - '--max-semi-space-size=4'
            - '--heap-growing-percent=30'
            - /app/hypershift-operator.mjs
          env:
            - name: POD_NAMESPACE
              value: hypershift-constructs
            - name: OPERATOR_IMAGE
              value: registry.example.com/hypershift-constructs:0.1.0
            - name: POD_IP
              valueFrom:
                fieldRef:
                  fieldPath: status.podIP
            - name: MONITOR_LABELS
              value: '{}'
          image: registry.example.com/hypershift-constructs:0.1.0
          imagePullPolicy: IfNotPresent
          livenessProbe:
            failureThreshold: 6
            httpGet:
              path: /healthz
              port: 8081
            timeoutSeconds: 10
          name: hypershift-operator
          ports:
            - containerPort: 8081
              name: metrics
          readinessProbe:
            httpGet:
              path: /readyz
              port: 8081
            timeoutSeconds: 5
          resources:
            requests:
              cpu: 50m
              memory: 128Mi
          securityContext:
            allowPrivilegeEscalation: false
            capabilities:
              drop:
                - ALL
            readOnlyRootFilesystem: true
          startupProbe:
            failureThreshold: 300
            httpGet:
              path: /readyz
              port: 8081
            periodSeconds: 1
          terminationMessagePolicy: FallbackToLogsOnError
      enableServiceLinks: false
      securityContext:
        runAsNonRoot: true
        seccompProfile:
          type: RuntimeDefault
      serviceAccountName: hypershift-operator
      topologySpreadConstraints:
        - labelSelector:
            matchLabels:
              app: hypershift-operator
          maxSkew: 1
          topologyKey: kubernetes.io/hostname
          whenUnsatisfiable: ScheduleAnyway
---
apiVersion: v1
kind: ServiceAccount
metadata:
  annotations:
    argocd.argoproj.io/sync-wave: '-1'
  name: shared-ingress
  namespace: hypershift-sharedingress
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  annotations:
    argocd.argoproj.io/sync-wave: '-1'
  name: hypershift-constructs-hypershift-sharedingress
rules:
  - apiGroups:
      - ''
    resources:
      - services
    verbs:
      - list
      - watch
  - apiGroups:
      - hypershift-constructs.dev
    resources:
      - sharedingressmembers
    verbs:
      - list
      - watch
  - apiGroups:
      - hypershift-constructs.dev
    resources:
      - sharedingressmembers/status
    verbs:
      - update
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRoleBinding
metadata:
  annotations:
    argocd.argoproj.io/sync-wave: '-1'
  name: hypershift-constructs-hypershift-sharedingress
roleRef:
  apiGroup: rbac.authorization.k8s.io
  kind: ClusterRole
  name: hypershift-constructs-hypershift-sharedingress
subjects:
  - kind: ServiceAccount
    name: shared-ingress
    namespace: hypershift-sharedingress
---
apiVersion: v1
data:
  allowed.map: ''
  backends.map: ''
  haproxy.cfg: |
    global
      fd-hard-limit 41000
      log stdout format raw local0 notice
      stats socket /var/lib/shared-ingress/runtime.sock mode 600 level admin

    defaults
      mode tcp
      log global
      retries 3
      timeout connect 10s
      timeout queue 1m
      timeout client 24h
      timeout server 24h
      timeout tunnel 24h
      timeout client-fin 30s
      timeout server-fin 30s
      option clitcpka
      clitcpka-idle 60s
      clitcpka-intvl 30s
      clitcpka-cnt 4

    frontend health
      bind :9444
      .if strneq("\"$POD_IP\"","\"$POD_IPS\"")
      bind :::9444 v6only
      .elif defined(POD_IP)
      bind "${POD_IP}:9444"
      .endif
      mode http
      timeout http-request 30s
      monitor-uri /haproxy_ready

    frontend public
      bind :8443
      .if strneq("\"$POD_IP\"","\"$POD_IPS\"")
      bind :::8443 v6only
      .elif defined(POD_IP)
      bind "${POD_IP}:8443"
      .endif
      no log
      log stdout format raw local0 info
      option dontlognull
      option logasap
      log-format '{"time":"%t","client":"%ci","serverName":"%[var(txn.host),json(ascii)]","backend":"%b","state":"%ts"}'
      tcp-request inspect-delay 5s
      tcp-request content reject unless { req.ssl_hello_type 1 }
      tcp-request content set-var(txn.host) req.ssl_sni,lower
      tcp-request content set-var(txn.target) var(txn.host),map_str(/var/lib/shared-ingress/backends.map)
      tcp-request content reject unless { var(txn.target) -m found }
      tcp-request content set-var(txn.client) src,ipmask(32,128),hex
      tcp-request content set-var(txn.digits) var(txn.client),length
      tcp-request content reject unless { var(txn.host),concat(/,txn.digits,/),concat(,txn.client),map_beg(/var/lib/shared-ingress/allowed.map) -m found }
      tcp-request content set-dst var(txn.target),field(1,|)
      tcp-request content set-dst-port var(txn.target),field(2,|)
      use_backend proxied_member if { var(txn.target) -m end |proxied }
      default_backend member

    backend member
      server target 0.0.0.0:0

    backend proxied_member
      server target 0.0.0.0:0 send-proxy
kind: ConfigMap
metadata:
  annotations:
    argocd.argoproj.io/sync-wave: '-1'
  labels:
    app: shared-ingress
  name: shared-ingress
  namespace: hypershift-sharedingress
---
apiVersion: apps/v1
kind: Deployment
metadata:
  annotations:
    argocd.argoproj.io/sync-wave: '-1'
  labels:
    app: shared-ingress
  name: shared-ingress
  namespace: hypershift-sharedingress
spec:
  replicas: 2
  selector:
    matchLabels:
      app: shared-ingress
  strategy:
    rollingUpdate:
      maxSurge: 1
      maxUnavailable: 0
  template:
    metadata:
      annotations:
        hypershift-constructs.dev/config-hash: 6090047f8679eec4
      labels:
        app: shared-ingress
    spec:
      automountServiceAccountToken: false
      containers:
        - command:
            - haproxy
            - '-db'
            - '-f'
            - /usr/local/etc/haproxy/haproxy.cfg
          env:
            - name: POD_IP
              valueFrom:
                fieldRef:
                  fieldPath: status.podIP
            - name: POD_IPS
              valueFrom:
                fieldRef:
                  fieldPath: status.podIPs
          image: docker.io/library/haproxy:3.2-alpine
          lifecycle:
            preStop:
              exec:
                command:
                  - sleep
                  - '5'
          livenessProbe:
            httpGet:
              path: /haproxy_ready
              port: 9444
            initialDelaySeconds: 30
            timeoutSeconds: 5
          name: haproxy
          ports:
            - containerPort: 8443
              name: public
          readinessProbe:
            httpGet:
              path: /haproxy_ready
              port: 9444
            periodSeconds: 5
            timeoutSeconds: 3
          resources:
            requests:
              cpu: 50m
              memory: 40Mi
          securityContext:
            allowPrivilegeEscalation: false
            capabilities:
              drop:
                - ALL
            readOnlyRootFilesystem: true
          volumeMounts:
            - mountPath: /usr/local/etc/haproxy
              name: config
              readOnly: true
            - mountPath: /var/lib/shared-ingress
              name: maps
        - command:
            - node
            - '--max-semi-space-size=2'
            - /app/shared-ingress.mjs
          env:
            - name: FIXED_MAPS
              value: /etc/shared-ingress
          image: registry.example.com/hypershift-constructs:0.1.0
          imagePullPolicy: IfNotPresent
          livenessProbe:
            failureThreshold: 6
            httpGet:
              path: /healthz
              port: 8081
            initialDelaySeconds: 30
            timeoutSeconds: 10
          name: maps
          ports:
            - containerPort: 8081
              name: sidecar-metrics
          resources:
            requests:
              cpu: 10m
              memory: 64Mi
          securityContext:
            allowPrivilegeEscalation: false
            capabilities:
              drop:
                - ALL
            readOnlyRootFilesystem: true
          volumeMounts:
            - mountPath: /var/lib/shared-ingress
              name: maps
            - mountPath: /etc/shared-ingress
              name: config
              readOnly: true
            - mountPath: /var/run/secrets/kubernetes.io/serviceaccount
              name: token
              readOnly: true
      enableServiceLinks: false
      initContainers:
        - args:
            - '--once'
          command:
            - node
            - '--max-semi-space-size=2'
            - /app/shared-ingress.mjs
          env:
            - name: FIXED_MAPS
              value: /etc/shared-ingress
          image: registry.example.com/hypershift-constructs:0.1.0
          imagePullPolicy: IfNotPresent
          name: initial-maps
          resources:
            requests:
              cpu: 10m
              memory: 64Mi
          securityContext:
            allowPrivilegeEscalation: false
            capabilities:
              drop:
                - ALL
            readOnlyRootFilesystem: true
          volumeMounts:
            - mountPath: /var/lib/shared-ingress
              name: maps
            - mountPath: /etc/shared-ingress
              name: config
              readOnly: true
            - mountPath: /var/run/secrets/kubernetes.io/serviceaccount
              name: token
              readOnly: true
      securityContext:
        runAsNonRoot: true
        seccompProfile:
          type: RuntimeDefault
      serviceAccountName: shared-ingress
      topologySpreadConstraints:
        - labelSelector:
            matchLabels:
              app: shared-ingress
          matchLabelKeys:
            - pod-template-hash
          maxSkew: 1
          nodeTaintsPolicy: Honor
          topologyKey: kubernetes.io/hostname
          whenUnsatisfiable: DoNotSchedule
        - labelSelector:
            matchLabels:
              app: shared-ingress
          matchLabelKeys:
            - pod-template-hash
          maxSkew: 1
          nodeTaintsPolicy: Honor
          topologyKey: topology.kubernetes.io/zone
          whenUnsatisfiable: ScheduleAnyway
      volumes:
        - configMap:
            name: shared-ingress
          name: config
        - emptyDir: {}
          name: maps
        - name: token
          projected:
            sources:
              - serviceAccountToken:
                  path: token
              - configMap:
                  items:
                    - key: ca.crt
                      path: ca.crt
                  name: kube-root-ca.crt
---
apiVersion: policy/v1
kind: PodDisruptionBudget
metadata:
  annotations:
    argocd.argoproj.io/sync-wave: '-1'
  labels:
    app: shared-ingress
  name: shared-ingress
  namespace: hypershift-sharedingress
spec:
  maxUnavailable: 1
  selector:
    matchLabels:
      app: shared-ingress
  unhealthyPodEvictionPolicy: AlwaysAllow
---
apiVersion: v1
kind: Service
metadata:
  annotations:
    argocd.argoproj.io/sync-wave: '-1'
  labels:
    app: shared-ingress
  name: shared-ingress
  namespace: hypershift-sharedingress
spec:
  externalTrafficPolicy: Local
  loadBalancerIP: 198.51.100.7
  ports:
    - name: https
      port: 443
      protocol: TCP
      targetPort: 8443
  selector:
    app: shared-ingress
  type: LoadBalancer
---
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata:
  annotations:
    argocd.argoproj.io/sync-wave: '-1'
  name: shared-ingress
  namespace: hypershift-sharedingress
spec:
  ingress:
    - ports:
        - port: 8443
          protocol: TCP
  podSelector:
    matchLabels:
      app: shared-ingress
  policyTypes:
    - Ingress
