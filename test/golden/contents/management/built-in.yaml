apiVersion: v1
kind: Namespace
metadata:
  name: clusters
---
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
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
  labels:
    pod-security.kubernetes.io/enforce: restricted
    pod-security.kubernetes.io/warn: restricted
  name: hypershift-constructs
---
apiVersion: scheduling.k8s.io/v1
kind: PriorityClass
metadata:
  name: hypershift-constructs-etcd
preemptionPolicy: Never
value: 100002000
---
apiVersion: scheduling.k8s.io/v1
kind: PriorityClass
metadata:
  name: hypershift-constructs-api-critical
preemptionPolicy: Never
value: 100001000
---
apiVersion: scheduling.k8s.io/v1
kind: PriorityClass
metadata:
  name: hypershift-constructs-control-plane
preemptionPolicy: Never
value: 100000000
---
apiVersion: v1
kind: ServiceAccount
metadata:
  name: hypershift-operator
  namespace: hypershift-constructs
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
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
  name: waker
  namespace: hypershift-constructs
---
apiVersion: rbac.authorization.k8s.io/v1
kind: Role
metadata:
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
  name: hypershift-constructs-protect-hostedclusters
spec:
  policyName: hypershift-constructs-protect-hostedclusters
  validationActions:
    - Deny
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicy
metadata:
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
  name: hypershift-constructs-protect-namespaces
spec:
  policyName: hypershift-constructs-protect-namespaces
  validationActions:
    - Deny
---
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata:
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
        runAsGroup: 65532
        runAsNonRoot: true
        runAsUser: 65532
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
