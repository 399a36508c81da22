apiVersion: apps/v1
kind: Deployment
metadata:
  name: fieldgate
  namespace: fieldgate-system
spec:
  template:
    spec:
      containers:
        - name: fieldgate
          args: [serve, --cert-dir=/certs]
          volumeMounts:
            - name: certs
              mountPath: /certs
              readOnly: true
      volumes:
        - name: certs
          secret:
            secretName: fieldgate-serving
