# The arena's public name.
apiVersion: v1
kind: Service
metadata:
  name: arenad
spec:
  type: LoadBalancer
  externalTrafficPolicy: Local # keeps the clients' addresses, which limits and bans go by
  selector: {app: arenad}
  ports:
    - {name: ssh, port: 22, targetPort: ssh}
    - {name: https, port: 443, targetPort: https}
---
# Every node, also one that is draining, for Prometheus.
apiVersion: v1
kind: Service
metadata:
  name: arenad-nodes
spec:
  clusterIP: None
  publishNotReadyAddresses: true
  selector: {app: arenad}
  ports:
    - {name: metrics, port: 9464}
---
# The metrics port also serves profiles, so it is not for every pod.
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata:
  name: arenad
spec:
  podSelector:
    matchLabels: {app: arenad}
  policyTypes: [Ingress]
  ingress:
    - ports:
        - {port: ssh}
        - {port: https}
        - {port: udp, protocol: UDP}
    - from:
        - namespaceSelector:
            matchLabels: {kubernetes.io/metadata.name: monitoring}
      ports:
        - {port: metrics}
