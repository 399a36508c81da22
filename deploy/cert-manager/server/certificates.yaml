# A long-lived CA signs the serving certificate, so that a renewal never has to race the caBundle.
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
    # A renewed CA with the same key still vouches for the certificate being served.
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
  dnsNames: [fieldgate.fieldgate-system.svc]
  usages: [digital signature, server auth]
  privateKey:
    algorithm: ECDSA
    rotationPolicy: Always
  issuerRef:
    name: fieldgate-ca
