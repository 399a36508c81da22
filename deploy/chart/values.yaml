# Writing the chart again replaces this file, so keep your own values in another.

# The image that you built and pushed. A whole reference will do too.
image:
  repository: ""
  tag: 0.1.0
  digest: ""

# Empty for Kubernetes' default.
imagePullPolicy: ""

# Such as [{ name: registry }].
imagePullSecrets: []

# With fewer than two, a node's failure or drain blocks writes.
replicaCount: 2

# The pod's port, to which the API server connects. A firewall may allow only 10250.
port: 9443

# More flags of `fieldgate serve`, such as --deny-code=403.
extraArgs: []

# Follow the cluster's RuleOverrides. This adds their CRD, and the rights to read them.
watchOverrides: false

# The memory limit holds the largest reviews. A CPU limit would slow every write.
resources:
  requests:
    cpu: 100m
    memory: 192Mi
  limits:
    memory: 1Gi

# This and the next three are those of the pod.
nodeSelector: {}
tolerations: []
affinity: {}
priorityClassName: ""

# With failOpen, a write goes through when the webhook cannot be called. Set it until the first pods are ready.
registration:
  failOpen: false
  timeoutSeconds: 5

# Take certificates from cert-manager. Otherwise the server issues its own.
certManager:
  enabled: false

# For the Prometheus Operator, which may select monitors by their labels.
serviceMonitor:
  enabled: false
  labels: {}

# A pod that runs `fieldgate audit --watch`. Its reports need the CRDs of their group.
audit:
  enabled: false
  reports: false
  reportGroup: openreports.io
  extraArgs: []
  resources:
    requests:
      cpu: 50m
      memory: 192Mi
    limits:
      memory: 1Gi

# What every object is named after, in place of the release. A change makes a new install.
fullnameOverride: ""
