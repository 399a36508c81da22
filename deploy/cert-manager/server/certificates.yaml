# A part of the output of `fieldgate manifests install`. Update it with `npm run generate`.
apiVersion: cert-manager.io/v1
kind: Issuer
metadata:
  name: fieldgate-self-signed
  namespace: fieldgate-system
spec:
  selfSigned: {}
---
apiVersion: cert-manager.io/v1
kind: Certificate
metadata:
  name: fieldgate-ca
  namespace: fieldgate-system
spec:
  isCA: true
  commonName: fieldgate-ca
  secretName: fieldgate-ca
  duration: 87600h
  privateKey:
    algorithm: ECDSA
    rotationPolicy: Never
  issuerRef:
    name: fieldgate-self-signed
---
apiVersion: cert-manager.io/v1
kind: Issuer
metadata:
  name: fieldgate-ca
  namespace: fieldgate-system
spec:
  ca:
    secretName: fieldgate-ca
---
apiVersion: cert-manager.io/v1
kind: Certificate
metadata:
  name: fieldgate-serving
  namespace: fieldgate-system
spec:
  secretName: fieldgate-serving
  dnsNames:
    - fieldgate.fieldgate-system.svc
  usages:
    - digital signature
    - server auth
  privateKey:
    algorithm: ECDSA
    rotationPolicy: Always
  issuerRef:
    name: fieldgate-ca
