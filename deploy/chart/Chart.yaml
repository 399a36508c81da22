# Written by `fieldgate manifests install --chart`.
apiVersion: v2
name: fieldgate
description: A validating admission webhook, with its rules and its registration.
version: 0.1.0+df8e3b9fc2
appVersion: 0.1.0
