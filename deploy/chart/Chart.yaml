# Written by `fieldgate manifests install --chart`.
apiVersion: v2
name: fieldgate
description: A validating admission webhook, with its rules and its registration.
version: 0.1.0+35b423af54
appVersion: 0.1.0
