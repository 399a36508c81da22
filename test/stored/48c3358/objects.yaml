apiVersion: test.example/v1
kind: Thing
metadata: { name: wrong, namespace: shop }
spec: { tier: bronze, log.level: debug, size: 11, config: "{}", ports: [{ name: a, protocol: UDP }] }
---
apiVersion: test.example/v1
kind: Thing
metadata: { name: excepted, namespace: sandbox }
spec: { size: 1, config: "{}" }
---
apiVersion: v1
kind: Pod
metadata: { name: privileged, namespace: shop }
spec: { containers: [{ name: a, image: a, securityContext: { privileged: true } }] }
