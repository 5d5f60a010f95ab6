apiVersion: apps/v1
kind: StatefulSet
metadata:
  name: arenad
spec:
  serviceName: arenad-nodes
  replicas: 3
  minReadySeconds: 10
  selector:
    matchLabels: {app: arenad}
  template:
    metadata:
      labels: {app: arenad}
      annotations:
        prometheus.io/scrape: "true"
        prometheus.io/port: "9464"
    spec:
      # On SIGTERM a node fails /readyz, and exits once its matches and relayed seats are done.
      terminationGracePeriodSeconds: 1860
      # Their variables would begin with ARENAD_, and could be taken for settings.
      enableServiceLinks: false
      automountServiceAccountToken: false
      securityContext:
        runAsNonRoot: true
        runAsUser: 65532
        fsGroup: 65532
        seccompProfile: {type: RuntimeDefault}
      containers:
        - name: arenad
          image: arenad
          envFrom:
            - configMapRef: {name: arenad}
            - secretRef: {name: arenad-services} # ARENAD_DATABASE and ARENAD_NATS
          env:
            - name: MACHINE
              valueFrom:
                fieldRef: {fieldPath: spec.nodeName}
            - {name: ARENAD_PUBLIC_HOST, value: $(MACHINE).$(DOMAIN)}
            - {name: ARENAD_HTTP_PORT, value: "off"}
            - {name: ARENAD_HTTPS_PORT, value: "8443"}
            - {name: ARENAD_TLS_CERT, value: /tls/tls.crt}
            - {name: ARENAD_TLS_KEY, value: /tls/tls.key}
            - {name: ARENAD_METRICS_LISTEN, value: 0.0.0.0}
          ports:
            - {name: ssh, containerPort: 2223}
            - {name: metrics, containerPort: 9464}
            # Join URLs and invitations name one node, so these two bypass the load balancer.
            # That also keeps each node on a machine of its own.
            - {name: https, containerPort: 8443, hostPort: 8443}
            - {name: udp, containerPort: 27149, hostPort: 27149, protocol: UDP}
          # An upgrade may migrate the database before any port opens.
          startupProbe:
            httpGet: {path: /healthz, port: metrics}
            periodSeconds: 2
            failureThreshold: 150
          livenessProbe:
            httpGet: {path: /healthz, port: metrics}
            timeoutSeconds: 5
            failureThreshold: 6
          readinessProbe:
            httpGet: {path: /readyz, port: metrics}
            periodSeconds: 2
            timeoutSeconds: 2
          # There is no CPU limit, because throttling makes ticks late.
          resources:
            requests: {cpu: "1", memory: 512Mi}
            limits: {memory: 2Gi}
          securityContext:
            allowPrivilegeEscalation: false
            readOnlyRootFilesystem: true
            capabilities: {drop: [ALL]}
          volumeMounts:
            - {name: data, mountPath: /data}
            - {name: host-key, mountPath: /data/ssh_host_ed25519_key, subPath: key, readOnly: true}
            - {name: tls, mountPath: /tls, readOnly: true}
            - {name: tmp, mountPath: /tmp}
      volumes:
        # The nodes answer SSH under one name, so they show one host key.
        - name: host-key
          secret: {secretName: arenad-host-key, defaultMode: 0440}
        - name: tls
          secret: {secretName: arenad-tls, defaultMode: 0440}
        - name: tmp
          emptyDir: {}
  # A node's journal holds the results that PostgreSQL has not taken yet, so it outlives the pod.
  volumeClaimTemplates:
    - metadata:
        name: data
      spec:
        accessModes: [ReadWriteOnce]
        resources:
          requests: {storage: 1Gi}
---
apiVersion: policy/v1
kind: PodDisruptionBudget
metadata:
  name: arenad
spec:
  maxUnavailable: 1
  selector:
    matchLabels: {app: arenad}
