# kubectl apply -k deploy/kubernetes, after making the secrets that docs/operate/operating.md lists.
apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
namespace: arenad
resources: [nodes.yaml, network.yaml]
images:
  - name: arenad
    newName: registry.example.org/arenad
    newTag: COMMIT
configMapGenerator:
  - name: arenad
    literals:
      # MACHINE.DOMAIN must be the public address of the Kubernetes node called MACHINE.
      - DOMAIN=arena.example.org
      # If you lengthen this, lengthen terminationGracePeriodSeconds too.
      - ARENAD_DRAIN_TIMEOUT=30m
