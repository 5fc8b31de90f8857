apiVersion: v1
data:
  ETCD_INITIAL_CLUSTER_STATE: new
kind: ConfigMap
metadata:
  name: etcd-bootstrap
---
apiVersion: policy/v1
kind: PodDisruptionBudget
metadata:
  name: etcd
spec:
  maxUnavailable: 1
  selector:
    matchLabels:
      app: etcd
      hypershift-constructs.dev/control-plane-component: etcd
  unhealthyPodEvictionPolicy: AlwaysAllow
---
apiVersion: v1
kind: Service
metadata:
  name: etcd-client
spec:
  ports:
    - name: client
      port: 2379
  selector:
    app: etcd
---
apiVersion: v1
kind: Service
metadata:
  name: etcd-discovery
spec:
  clusterIP: None
  ports:
    - name: client
      port: 2379
    - name: peer
      port: 2380
  publishNotReadyAddresses: true
  selector:
    app: etcd
---
apiVersion: apps/v1
kind: StatefulSet
metadata:
  labels:
    app: etcd
    hypershift-constructs.dev/control-plane-component: etcd
  name: etcd
  namespace: clusters-prod
spec:
  podManagementPolicy: Parallel
  replicas: 3
  revisionHistoryLimit: 2
  selector:
    matchLabels:
      app: etcd
      hypershift-constructs.dev/control-plane-component: etcd
  serviceName: etcd-discovery
  template:
    metadata:
      annotations:
        hypershift-constructs.dev/config-hash: (hash)
      labels:
        app: etcd
        hypershift-constructs.dev/control-plane-component: etcd
        hypershift-constructs.dev/managed-by: control-plane-operator
    spec:
      automountServiceAccountToken: false
      containers:
        - args:
            - '--name=$(POD_NAME)'
            - '--initial-advertise-peer-urls=https://$(POD_NAME).etcd-discovery.clusters-prod.svc:2380'
            - '--initial-cluster=etcd-0=https://etcd-0.etcd-discovery.clusters-prod.svc:2380,etcd-1=https://etcd-1.etcd-discovery.clusters-prod.svc:2380,etcd-2=https://etcd-2.etcd-discovery.clusters-prod.svc:2380'
            - '--data-dir=/var/lib/etcd/data'
            - '--listen-client-urls=https://0.0.0.0:2379'
            - '--advertise-client-urls=https://$(POD_NAME).etcd-discovery.clusters-prod.svc:2379'
            - '--listen-peer-urls=https://0.0.0.0:2380'
            - '--listen-metrics-urls=http://0.0.0.0:2381'
            - '--cert-file=/etc/hsc/secrets/etcd-member/tls.crt'
            - '--key-file=/etc/hsc/secrets/etcd-member/tls.key'
            - '--trusted-ca-file=/etc/hsc/secrets/etcd-member/ca.crt'
            - '--client-cert-auth'
            - '--peer-cert-file=/etc/hsc/secrets/etcd-member/tls.crt'
            - '--peer-key-file=/etc/hsc/secrets/etcd-member/tls.key'
            - '--peer-trusted-ca-file=/etc/hsc/secrets/etcd-member/ca.crt'
            - '--peer-client-cert-auth'
            - '--peer-cert-allowed-cn=etcd-member'
            - '--quota-backend-bytes=2684354560'
            - '--snapshot-count=10000'
            - '--pre-vote'
            - '--logger=zap'
          command:
            - etcd
          env:
            - name: POD_NAME
              valueFrom:
                fieldRef:
                  fieldPath: metadata.name
            - name: ETCD_MAX_LEARNERS
              value: '2'
          envFrom:
            - configMapRef:
                name: etcd-bootstrap
          image: registry.k8s.io/etcd:3.6.16-0
          imagePullPolicy: IfNotPresent
          livenessProbe:
            failureThreshold: 4
            periodSeconds: 15
            tcpSocket:
              port: 2381
            timeoutSeconds: 10
          name: etcd
          ports:
            - containerPort: 2379
              name: client
            - containerPort: 2380
              name: peer
            - containerPort: 2381
              name: metrics
          readinessProbe:
            failureThreshold: 3
            httpGet:
              path: /health?exclude=NOSPACE
              port: 2381
            periodSeconds: 5
            timeoutSeconds: 5
          resources:
            requests:
              cpu: 100m
              memory: 256Mi
          securityContext:
            allowPrivilegeEscalation: false
            capabilities:
              drop:
                - ALL
            readOnlyRootFilesystem: true
          startupProbe:
            failureThreshold: 600
            httpGet:
              path: /health?exclude=NOSPACE
              port: 2381
            periodSeconds: 1
            timeoutSeconds: 5
          terminationMessagePolicy: FallbackToLogsOnError
          volumeMounts:
            - mountPath: /etc/hsc/secrets/etcd-member
              name: secret-etcd-member
              readOnly: true
            - mountPath: /var/lib/etcd
              name: data
      enableServiceLinks: false
      priorityClassName: hypershift-constructs-etcd
      securityContext:
        fsGroup: 65532
        fsGroupChangePolicy: OnRootMismatch
        runAsGroup: 65532
        runAsNonRoot: true
        runAsUser: 65532
        seccompProfile:
          type: RuntimeDefault
      topologySpreadConstraints:
        - labelSelector:
            matchLabels:
              app: etcd
              hypershift-constructs.dev/control-plane-component: etcd
          maxSkew: 1
          nodeTaintsPolicy: Honor
          topologyKey: kubernetes.io/hostname
          whenUnsatisfiable: DoNotSchedule
        - labelSelector:
            matchLabels:
              app: etcd
              hypershift-constructs.dev/control-plane-component: etcd
          maxSkew: 1
          nodeTaintsPolicy: Honor
          topologyKey: topology.kubernetes.io/zone
          whenUnsatisfiable: ScheduleAnyway
      volumes:
        - name: secret-etcd-member
          secret:
            defaultMode: 288
            secretName: etcd-member
  updateStrategy:
    type: OnDelete
  volumeClaimTemplates:
    - metadata:
        labels:
          hypershift-constructs.dev/managed-by: control-plane-operator
        name: data
      spec:
        accessModes:
          - ReadWriteOnce
        resources:
          requests:
            storage: 8Gi
