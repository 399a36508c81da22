apiVersion: kubelet.config.k8s.io/v1beta1
kind: KubeletConfiguration
# For `kubectl logs`. Only the test's own network namespace can reach the guest.
authentication:
  anonymous: { enabled: true }
  webhook: { enabled: false }
authorization:
  mode: AlwaysAllow
# Measuring disks takes much of an emulated processor.
localStorageCapacityIsolation: false
