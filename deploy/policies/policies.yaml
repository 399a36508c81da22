# The output of `fieldgate manifests policy`. Update it with `npm run generate`.
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicy
metadata:
  name: namespacenetworkconfigurations.netoperator.vmware.com.fieldgate
  labels:
    app.kubernetes.io/name: fieldgate
    app.kubernetes.io/component: policy
spec:
  failurePolicy: Fail
  matchConstraints:
    matchPolicy: Equivalent
    resourceRules:
      - apiGroups:
          - netoperator.vmware.com
        apiVersions:
          - v1alpha1
        resources:
          - namespacenetworkconfigurations
        operations:
          - CREATE
          - UPDATE
        scope: Cluster
  variables:
    - name: vpcNetworkConfiguration
      expression: object.?metadata.?annotations[?"netoperator.vmware.com/vpc-network-configuration"].orValue(dyn(null))
    - name: oldVpcNetworkConfiguration
      expression: oldObject.?metadata.?annotations[?"netoperator.vmware.com/vpc-network-configuration"].orValue(dyn(null))
    - name: rule_adoption_name
      expression: |-
        oldObject != null && variables.vpcNetworkConfiguration == variables.oldVpcNetworkConfiguration
        ? []
        : variables.vpcNetworkConfiguration != null
          && (
            size(variables.vpcNetworkConfiguration) > 253
            || !variables.vpcNetworkConfiguration.matches("^[a-z0-9]([-a-z0-9]*[a-z0-9])?([.][a-z0-9]([-a-z0-9]*[a-z0-9])?)*$")
          )
          && (oldObject == null || variables.vpcNetworkConfiguration != variables.oldVpcNetworkConfiguration)
          ? [
              "metadata.annotations[netoperator.vmware.com/vpc-network-configuration]: Invalid value: must be a DNS-1123 subdomain: at most 253 of a-z, 0-9, '-' and '.', each part starting and ending with a letter or digit [adoption-name]"
            ]
          : []
    - name: type
      expression: object.?spec.?type.orValue(dyn(null))
    - name: oldType
      expression: oldObject.?spec.?type.orValue(dyn(null))
    - name: rule_adoption_provider
      expression: |-
        oldObject != null
        && variables.type == variables.oldType
        && variables.vpcNetworkConfiguration == variables.oldVpcNetworkConfiguration
        ? []
        : (variables.type != null && variables.type != "" ? variables.type : "vpc") != "vpc"
          && variables.vpcNetworkConfiguration != null
          && (
            oldObject == null
            || optional.ofNonZeroValue(variables.type) != optional.ofNonZeroValue(variables.oldType)
            || variables.vpcNetworkConfiguration != variables.oldVpcNetworkConfiguration
          )
          ? [
              "metadata.annotations[netoperator.vmware.com/vpc-network-configuration]: Forbidden: may be set only when spec.type is \"vpc\" [adoption-provider]"
            ]
          : []
    - name: rule_adoption_immutable
      expression: |-
        oldObject == null
        || (variables.vpcNetworkConfiguration == variables.oldVpcNetworkConfiguration && variables.type == variables.oldType)
        ? []
        : variables.oldVpcNetworkConfiguration != null
          && size(variables.oldVpcNetworkConfiguration) <= 253
          && variables.oldVpcNetworkConfiguration.matches("^[a-z0-9]([-a-z0-9]*[a-z0-9])?([.][a-z0-9]([-a-z0-9]*[a-z0-9])?)*$")
          && (variables.oldType != null && variables.oldType != "" ? variables.oldType : "vpc") == "vpc"
          && variables.vpcNetworkConfiguration != variables.oldVpcNetworkConfiguration
          ? [
              "metadata.annotations[netoperator.vmware.com/vpc-network-configuration]: Forbidden: cannot be changed [adoption-immutable]"
            ]
          : []
    - name: privateCIDRs
      expression: object.?spec.?vpcConfig.?autoCreateConfig.?privateCIDRs.orValue(dyn(null))
    - name: oldPrivateCIDRs
      expression: oldObject.?spec.?vpcConfig.?autoCreateConfig.?privateCIDRs.orValue(dyn(null))
    - name: untouchedPrivateCIDRs
      expression: variables.privateCIDRs == variables.oldPrivateCIDRs
    - name: namespaceCIDRs
      expression: object.?spec.?nsxTier1Config.?namespaceCIDRs.orValue(dyn(null))
    - name: oldNamespaceCIDRs
      expression: oldObject.?spec.?nsxTier1Config.?namespaceCIDRs.orValue(dyn(null))
    - name: untouchedNamespaceCIDRs
      expression: variables.namespaceCIDRs == variables.oldNamespaceCIDRs
    - name: ingressCIDRs
      expression: object.?spec.?nsxTier1Config.?ingressCIDRs.orValue(dyn(null))
    - name: oldIngressCIDRs
      expression: oldObject.?spec.?nsxTier1Config.?ingressCIDRs.orValue(dyn(null))
    - name: untouchedIngressCIDRs
      expression: variables.ingressCIDRs == variables.oldIngressCIDRs
    - name: egressCIDRs
      expression: object.?spec.?nsxTier1Config.?egressCIDRs.orValue(dyn(null))
    - name: oldEgressCIDRs
      expression: oldObject.?spec.?nsxTier1Config.?egressCIDRs.orValue(dyn(null))
    - name: untouchedEgressCIDRs
      expression: variables.egressCIDRs == variables.oldEgressCIDRs
    - name: privateCIDRsItems
      expression: 'variables.privateCIDRs != null ? variables.privateCIDRs.map(one, one == null ? dyn("") : one) : []'
    - name: oldPrivateCIDRsItems
      expression: 'variables.oldPrivateCIDRs != null ? variables.oldPrivateCIDRs.map(one, one == null ? dyn("") : one) : []'
    - name: namespaceCIDRsItems
      expression: 'variables.namespaceCIDRs != null ? variables.namespaceCIDRs.map(one, one == null ? dyn("") : one) : []'
    - name: oldNamespaceCIDRsItems
      expression: 'variables.oldNamespaceCIDRs != null ? variables.oldNamespaceCIDRs.map(one, one == null ? dyn("") : one) : []'
    - name: ingressCIDRsItems
      expression: 'variables.ingressCIDRs != null ? variables.ingressCIDRs.map(one, one == null ? dyn("") : one) : []'
    - name: oldIngressCIDRsItems
      expression: 'variables.oldIngressCIDRs != null ? variables.oldIngressCIDRs.map(one, one == null ? dyn("") : one) : []'
    - name: egressCIDRsItems
      expression: 'variables.egressCIDRs != null ? variables.egressCIDRs.map(one, one == null ? dyn("") : one) : []'
    - name: oldEgressCIDRsItems
      expression: 'variables.oldEgressCIDRs != null ? variables.oldEgressCIDRs.map(one, one == null ? dyn("") : one) : []'
    - name: rule_network_cidr
      expression: |-
        oldObject != null
        && variables.untouchedPrivateCIDRs
        && variables.untouchedNamespaceCIDRs
        && variables.untouchedIngressCIDRs
        && variables.untouchedEgressCIDRs
        ? []
        : variables.privateCIDRsItems.transformList(i, item,
            !isCIDR(item) && !(item in variables.oldPrivateCIDRsItems),
            "spec.vpcConfig.autoCreateConfig.privateCIDRs[" + string(i) + "]: Invalid value: must be a CIDR, such as 10.0.0.0/8 or 2001:db8::/32, with no leading zeros [network-cidr]"
          )
          + variables.namespaceCIDRsItems.transformList(i, item,
            !isCIDR(item) && !(item in variables.oldNamespaceCIDRsItems),
            "spec.nsxTier1Config.namespaceCIDRs[" + string(i) + "]: Invalid value: must be a CIDR, such as 10.0.0.0/8 or 2001:db8::/32, with no leading zeros [network-cidr]"
          )
          + variables.ingressCIDRsItems.transformList(i, item,
            !isCIDR(item) && !(item in variables.oldIngressCIDRsItems),
            "spec.nsxTier1Config.ingressCIDRs[" + string(i) + "]: Invalid value: must be a CIDR, such as 10.0.0.0/8 or 2001:db8::/32, with no leading zeros [network-cidr]"
          )
          + variables.egressCIDRsItems.transformList(i, item,
            !isCIDR(item) && !(item in variables.oldEgressCIDRsItems),
            "spec.nsxTier1Config.egressCIDRs[" + string(i) + "]: Invalid value: must be a CIDR, such as 10.0.0.0/8 or 2001:db8::/32, with no leading zeros [network-cidr]"
          )
    - name: filterResult
      expression: variables.namespaceCIDRsItems.map(x, !(x in variables.oldNamespaceCIDRsItems), x)
    - name: namespaceCIDRsItems2
      expression: "variables.namespaceCIDRs != null ? variables.filterResult : []"
    - name: filterResult2
      expression: variables.ingressCIDRsItems.map(x, !(x in variables.oldIngressCIDRsItems), x)
    - name: ingressCIDRsItems2
      expression: "variables.ingressCIDRs != null ? variables.filterResult2 : []"
    - name: rule_network_overlap
      expression: |-
        oldObject != null
        && variables.untouchedNamespaceCIDRs
        && variables.untouchedIngressCIDRs
        && variables.untouchedEgressCIDRs
        ? []
        : variables.ingressCIDRsItems.transformList(i, item,
            isCIDR(item)
            && variables.namespaceCIDRs != null
            && variables.namespaceCIDRsItems.exists(x,
              isCIDR(x) && (cidr(x).containsIP(cidr(item).ip()) || cidr(item).containsIP(cidr(x).ip()))
            )
            && (
              !(item in variables.oldIngressCIDRsItems)
              || variables.namespaceCIDRsItems2.exists(x,
                isCIDR(x) && (cidr(x).containsIP(cidr(item).ip()) || cidr(item).containsIP(cidr(x).ip()))
              )
            ),
            "spec.nsxTier1Config.ingressCIDRs[" + string(i) + "]: Invalid value: must not overlap an entry of spec.nsxTier1Config.namespaceCIDRs [network-overlap]"
          )
          + variables.egressCIDRsItems.transformList(i, item,
            (
              (
                isCIDR(item)
                && variables.namespaceCIDRs != null
                && variables.namespaceCIDRsItems.exists(x,
                  isCIDR(x) && (cidr(x).containsIP(cidr(item).ip()) || cidr(item).containsIP(cidr(x).ip()))
                )
              )
              || (
                isCIDR(item)
                && variables.ingressCIDRs != null
                && variables.ingressCIDRsItems.exists(x,
                  isCIDR(x) && (cidr(x).containsIP(cidr(item).ip()) || cidr(item).containsIP(cidr(x).ip()))
                )
              )
            )
            && (
              !(item in variables.oldEgressCIDRsItems)
              || (
                isCIDR(item)
                && variables.namespaceCIDRs != null
                && variables.namespaceCIDRsItems2.exists(x,
                  isCIDR(x) && (cidr(x).containsIP(cidr(item).ip()) || cidr(item).containsIP(cidr(x).ip()))
                )
              )
              || (
                isCIDR(item)
                && variables.ingressCIDRs != null
                && variables.ingressCIDRsItems2.exists(x,
                  isCIDR(x) && (cidr(x).containsIP(cidr(item).ip()) || cidr(item).containsIP(cidr(x).ip()))
                )
              )
            ),
            "spec.nsxTier1Config.egressCIDRs[" + string(i) + "]: Invalid value: must not overlap an entry of spec.nsxTier1Config.namespaceCIDRs or spec.nsxTier1Config.ingressCIDRs [network-overlap]"
          )
    - name: violations
      expression: |-
        variables.rule_adoption_name
        + variables.rule_adoption_provider
        + variables.rule_adoption_immutable
        + variables.rule_network_cidr
        + variables.rule_network_overlap
    - name: violationSizes
      expression: variables.violations.transformList(i, line, i < 150, size(bytes(line)) + 2)
    - name: listedViolations
      expression: |-
        variables.violationSizes.transformList(i, _,
          variables.violationSizes.transformList(j, length, j <= i, length).sum() <= 5080,
          variables.violations[i]
        )
  validations:
    - expression: size(variables.violations) == 0
      messageExpression: |-
        variables.listedViolations.join("; ") + (
          size(variables.listedViolations) < size(variables.violations)
          ? "; and " + string(size(variables.violations) - size(variables.listedViolations)) + " more"
          : ""
        )
      reason: Invalid
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicyBinding
metadata:
  name: namespacenetworkconfigurations.netoperator.vmware.com.fieldgate
  labels:
    app.kubernetes.io/name: fieldgate
    app.kubernetes.io/component: policy
spec:
  policyName: namespacenetworkconfigurations.netoperator.vmware.com.fieldgate
  validationActions:
    - Deny
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicy
metadata:
  name: namespacenetworkconfigurations.netoperator.vmware.com.fieldgate-warn
  labels:
    app.kubernetes.io/name: fieldgate
    app.kubernetes.io/component: policy
spec:
  failurePolicy: Ignore
  matchConstraints:
    matchPolicy: Equivalent
    resourceRules:
      - apiGroups:
          - netoperator.vmware.com
        apiVersions:
          - v1alpha1
        resources:
          - namespacenetworkconfigurations
        operations:
          - CREATE
          - UPDATE
        scope: Cluster
  variables:
    - name: vpcNetworkConfiguration
      expression: object.?metadata.?annotations[?"netoperator.vmware.com/vpc-network-configuration"].orValue(dyn(null))
    - name: oldVpcNetworkConfiguration
      expression: oldObject.?metadata.?annotations[?"netoperator.vmware.com/vpc-network-configuration"].orValue(dyn(null))
    - name: rule_adoption_late
      expression: |-
        oldObject == null || variables.vpcNetworkConfiguration == variables.oldVpcNetworkConfiguration
        ? []
        : variables.vpcNetworkConfiguration != null
          && variables.oldVpcNetworkConfiguration == null
          && variables.vpcNetworkConfiguration != variables.oldVpcNetworkConfiguration
          ? [
              "metadata.annotations[netoperator.vmware.com/vpc-network-configuration]: was added by an update; the controller may have created its own VPCNetworkConfiguration already [adoption-late]"
            ]
          : []
    - name: violations
      expression: variables.rule_adoption_late
    - name: violationSizes
      expression: variables.violations.transformList(i, line, i < 150, size(bytes(line)) + 2)
    - name: listedViolations
      expression: |-
        variables.violationSizes.transformList(i, _,
          variables.violationSizes.transformList(j, length, j <= i, length).sum() <= 3500,
          variables.violations[i]
        )
  validations:
    - expression: size(variables.violations) == 0
      messageExpression: |-
        variables.listedViolations.join("; ") + (
          size(variables.listedViolations) < size(variables.violations)
          ? "; and " + string(size(variables.violations) - size(variables.listedViolations)) + " more"
          : ""
        )
      reason: Invalid
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicyBinding
metadata:
  name: namespacenetworkconfigurations.netoperator.vmware.com.fieldgate-warn
  labels:
    app.kubernetes.io/name: fieldgate
    app.kubernetes.io/component: policy
spec:
  policyName: namespacenetworkconfigurations.netoperator.vmware.com.fieldgate-warn
  validationActions:
    - Warn
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicy
metadata:
  name: tenantcontrolplanes.kamaji.clastix.io.fieldgate
  labels:
    app.kubernetes.io/name: fieldgate
    app.kubernetes.io/component: policy
spec:
  failurePolicy: Fail
  matchConstraints:
    matchPolicy: Equivalent
    resourceRules:
      - apiGroups:
          - kamaji.clastix.io
        apiVersions:
          - v1alpha1
        resources:
          - tenantcontrolplanes
        operations:
          - CREATE
          - UPDATE
        scope: Namespaced
  variables:
    - name: loadBalancerSourceRanges
      expression: object.?spec.?networkProfile.?loadBalancerSourceRanges.orValue(dyn(null))
    - name: oldLoadBalancerSourceRanges
      expression: oldObject.?spec.?networkProfile.?loadBalancerSourceRanges.orValue(dyn(null))
    - name: untouchedLoadBalancerSourceRanges
      expression: variables.loadBalancerSourceRanges == variables.oldLoadBalancerSourceRanges
    - name: loadBalancerSourceRangesItems
      expression: |-
        variables.loadBalancerSourceRanges != null
        ? variables.loadBalancerSourceRanges.map(one, one == null ? dyn("") : one)
        : []
    - name: oldLoadBalancerSourceRangesItems
      expression: |-
        variables.oldLoadBalancerSourceRanges != null
        ? variables.oldLoadBalancerSourceRanges.map(one, one == null ? dyn("") : one)
        : []
    - name: rule_source_range_cidr
      expression: |-
        oldObject != null && variables.untouchedLoadBalancerSourceRanges
        ? []
        : variables.loadBalancerSourceRangesItems.transformList(i, item,
            !isCIDR(item) && !(item in variables.oldLoadBalancerSourceRangesItems),
            "spec.networkProfile.loadBalancerSourceRanges[" + string(i) + "]: Invalid value: must be a CIDR, such as 10.0.0.0/8 or 2001:db8::/32, with no leading zeros [source-range-cidr]"
          )
    - name: serviceType
      expression: object.?spec.?controlPlane.?service.?serviceType.orValue(dyn(null))
    - name: oldServiceType
      expression: oldObject.?spec.?controlPlane.?service.?serviceType.orValue(dyn(null))
    - name: sameLoadBalancerSourceRanges
      expression: |-
        [[variables.loadBalancerSourceRangesItems, variables.oldLoadBalancerSourceRangesItems]].all(pair,
          pair[0] == pair[1]
          || (size(pair[0]) == size(pair[1]) && pair[0].all(a, size(pair[0].filter(b, a == b)) == size(pair[1].filter(b, a == b))))
        )
    - name: rule_source_range_service_type
      expression: |-
        oldObject != null && variables.untouchedLoadBalancerSourceRanges && variables.serviceType == variables.oldServiceType
        ? []
        : variables.loadBalancerSourceRanges != null
          && size(variables.loadBalancerSourceRanges) != 0
          && (variables.serviceType == null || variables.serviceType == "" || variables.serviceType != "LoadBalancer")
          && (
            oldObject == null
            || !variables.sameLoadBalancerSourceRanges
            || optional.ofNonZeroValue(variables.serviceType) != optional.ofNonZeroValue(variables.oldServiceType)
          )
          ? [
              "spec.networkProfile.loadBalancerSourceRanges: Forbidden: may be set only when spec.controlPlane.service.serviceType is \"LoadBalancer\" [source-range-service-type]"
            ]
          : []
    - name: violations
      expression: variables.rule_source_range_cidr + variables.rule_source_range_service_type
    - name: violationSizes
      expression: variables.violations.transformList(i, line, i < 150, size(bytes(line)) + 2)
    - name: listedViolations
      expression: |-
        variables.violationSizes.transformList(i, _,
          variables.violationSizes.transformList(j, length, j <= i, length).sum() <= 5080,
          variables.violations[i]
        )
  validations:
    - expression: size(variables.violations) == 0
      messageExpression: |-
        variables.listedViolations.join("; ") + (
          size(variables.listedViolations) < size(variables.violations)
          ? "; and " + string(size(variables.violations) - size(variables.listedViolations)) + " more"
          : ""
        )
      reason: Invalid
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicyBinding
metadata:
  name: tenantcontrolplanes.kamaji.clastix.io.fieldgate
  labels:
    app.kubernetes.io/name: fieldgate
    app.kubernetes.io/component: policy
spec:
  policyName: tenantcontrolplanes.kamaji.clastix.io.fieldgate
  validationActions:
    - Deny
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicy
metadata:
  name: services.core.fieldgate
  labels:
    app.kubernetes.io/name: fieldgate
    app.kubernetes.io/component: policy
spec:
  failurePolicy: Ignore
  matchConstraints:
    matchPolicy: Equivalent
    resourceRules:
      - apiGroups:
          - ""
        apiVersions:
          - v1
        resources:
          - services
        operations:
          - CREATE
          - UPDATE
        scope: Namespaced
      - apiGroups:
          - ""
        apiVersions:
          - v1
        resources:
          - services/status
        operations:
          - UPDATE
        scope: Namespaced
    namespaceSelector:
      matchExpressions:
        - key: kubernetes.io/metadata.name
          operator: NotIn
          values:
            - kube-system
  matchConditions:
    - name: rules-apply
      expression: size(object.?spec.?loadBalancerSourceRanges.orValue([])) > 0 || object.?metadata.?annotations[?"service.beta.kubernetes.io/load-balancer-source-ranges"].hasValue()
    - name: guarded-field-changes
      expression: '!(request.?subResource.orValue("") in ["status"]) || object.?metadata.?annotations[?"service.beta.kubernetes.io/load-balancer-source-ranges"] != oldObject.?metadata.?annotations[?"service.beta.kubernetes.io/load-balancer-source-ranges"]'
  variables:
    - name: loadBalancerSourceRanges
      expression: object.?spec.?loadBalancerSourceRanges.orValue(dyn(null))
    - name: oldLoadBalancerSourceRanges
      expression: oldObject.?spec.?loadBalancerSourceRanges.orValue(dyn(null))
    - name: untouchedLoadBalancerSourceRanges
      expression: variables.loadBalancerSourceRanges == variables.oldLoadBalancerSourceRanges
    - name: loadBalancerSourceRanges2
      expression: object.?metadata.?annotations[?"service.beta.kubernetes.io/load-balancer-source-ranges"].orValue(dyn(null))
    - name: oldLoadBalancerSourceRanges2
      expression: oldObject.?metadata.?annotations[?"service.beta.kubernetes.io/load-balancer-source-ranges"].orValue(dyn(null))
    - name: loadBalancerSourceRangesItems
      expression: |-
        variables.loadBalancerSourceRanges != null
        ? variables.loadBalancerSourceRanges.map(one, one == null ? dyn("") : one)
        : []
    - name: mapResult
      expression: variables.loadBalancerSourceRangesItems.map(x, x.trim())
    - name: loadBalancerSourceRangesItems2
      expression: "variables.loadBalancerSourceRanges != null ? variables.mapResult : []"
    - name: oldLoadBalancerSourceRangesItems
      expression: |-
        variables.oldLoadBalancerSourceRanges != null
        ? variables.oldLoadBalancerSourceRanges.map(one, one == null ? dyn("") : one)
        : []
    - name: oldMapResult
      expression: variables.oldLoadBalancerSourceRangesItems.map(x, x.trim())
    - name: oldLoadBalancerSourceRangesItems2
      expression: "variables.oldLoadBalancerSourceRanges != null ? variables.oldMapResult : []"
    - name: loadBalancerSourceRangesItems3
      expression: 'variables.loadBalancerSourceRanges2 != null ? variables.loadBalancerSourceRanges2.split(",") : []'
    - name: mapResult2
      expression: variables.loadBalancerSourceRangesItems3.map(x, x.trim())
    - name: loadBalancerSourceRangesItems4
      expression: |-
        variables.loadBalancerSourceRanges2 != null
        && variables.loadBalancerSourceRanges2.trim() != ""
        && (variables.loadBalancerSourceRanges == null || size(variables.loadBalancerSourceRanges) == 0)
        ? variables.mapResult2
        : []
    - name: oldLoadBalancerSourceRangesItems3
      expression: 'variables.oldLoadBalancerSourceRanges2 != null ? variables.oldLoadBalancerSourceRanges2.split(",") : []'
    - name: oldMapResult2
      expression: variables.oldLoadBalancerSourceRangesItems3.map(x, x.trim())
    - name: oldLoadBalancerSourceRangesItems4
      expression: |-
        variables.oldLoadBalancerSourceRanges2 != null
        && variables.oldLoadBalancerSourceRanges2.trim() != ""
        && (variables.oldLoadBalancerSourceRanges == null || size(variables.oldLoadBalancerSourceRanges) == 0)
        ? variables.oldMapResult2
        : []
    - name: rule_source_range_cidr
      expression: |-
        oldObject != null
        && variables.untouchedLoadBalancerSourceRanges
        && variables.loadBalancerSourceRanges2 == variables.oldLoadBalancerSourceRanges2
        ? []
        : variables.loadBalancerSourceRangesItems2.transformList(i, item,
            !isCIDR(item) && !(item in variables.oldLoadBalancerSourceRangesItems2),
            "spec.loadBalancerSourceRanges[" + string(i) + "]: Invalid value: must be a CIDR, such as 10.0.0.0/8 or 2001:db8::/32, with no leading zeros [source-range-cidr]"
          )
          + variables.loadBalancerSourceRangesItems4.map(item,
            !isCIDR(item) && !(item in variables.oldLoadBalancerSourceRangesItems4),
            "metadata.annotations[service.beta.kubernetes.io/load-balancer-source-ranges]: Invalid value: must be a CIDR, such as 10.0.0.0/8 or 2001:db8::/32, with no leading zeros [source-range-cidr]"
          )
    - name: type
      expression: object.?spec.?type.orValue(dyn(null))
    - name: oldType
      expression: oldObject.?spec.?type.orValue(dyn(null))
    - name: sameLoadBalancerSourceRanges
      expression: |-
        [[variables.loadBalancerSourceRangesItems, variables.oldLoadBalancerSourceRangesItems]].all(pair,
          pair[0] == pair[1]
          || (size(pair[0]) == size(pair[1]) && pair[0].all(a, size(pair[0].filter(b, a == b)) == size(pair[1].filter(b, a == b))))
        )
    - name: sameServiceBetaKubernetesIoLoadBalancerSourceRanges
      expression: |-
        [[variables.loadBalancerSourceRangesItems4, variables.oldLoadBalancerSourceRangesItems4]].all(pair,
          pair[0] == pair[1]
          || (size(pair[0]) == size(pair[1]) && pair[0].all(a, size(pair[0].filter(b, a == b)) == size(pair[1].filter(b, a == b))))
        )
    - name: rule_source_range_service_type
      expression: |-
        oldObject != null
        && variables.untouchedLoadBalancerSourceRanges
        && variables.type == variables.oldType
        && variables.loadBalancerSourceRanges2 == variables.oldLoadBalancerSourceRanges2
        ? []
        : (
            variables.loadBalancerSourceRanges != null
            && size(variables.loadBalancerSourceRanges) != 0
            && (variables.type == null || variables.type == "" || variables.type != "LoadBalancer")
            && (
              oldObject == null
              || !variables.sameLoadBalancerSourceRanges
              || optional.ofNonZeroValue(variables.type) != optional.ofNonZeroValue(variables.oldType)
            )
            ? [
                "spec.loadBalancerSourceRanges: Forbidden: may be set only when spec.type is \"LoadBalancer\" [source-range-service-type]"
              ]
            : []
          )
          + (
            variables.loadBalancerSourceRanges2 != null
            && variables.loadBalancerSourceRanges2.trim() != ""
            && (variables.loadBalancerSourceRanges == null || size(variables.loadBalancerSourceRanges) == 0)
            && size(variables.mapResult2) != 0
            && (variables.type == null || variables.type == "" || variables.type != "LoadBalancer")
            && (
              oldObject == null
              || !variables.sameServiceBetaKubernetesIoLoadBalancerSourceRanges
              || optional.ofNonZeroValue(variables.type) != optional.ofNonZeroValue(variables.oldType)
            )
            ? [
                "metadata.annotations[service.beta.kubernetes.io/load-balancer-source-ranges]: Forbidden: may be set only when spec.type is \"LoadBalancer\" [source-range-service-type]"
              ]
            : []
          )
    - name: violations
      expression: variables.rule_source_range_cidr + variables.rule_source_range_service_type
    - name: violationSizes
      expression: variables.violations.transformList(i, line, i < 150, size(bytes(line)) + 2)
    - name: listedViolations
      expression: |-
        variables.violationSizes.transformList(i, _,
          variables.violationSizes.transformList(j, length, j <= i, length).sum() <= 5080,
          variables.violations[i]
        )
  validations:
    - expression: size(variables.violations) == 0
      messageExpression: |-
        variables.listedViolations.join("; ") + (
          size(variables.listedViolations) < size(variables.violations)
          ? "; and " + string(size(variables.violations) - size(variables.listedViolations)) + " more"
          : ""
        )
      reason: Invalid
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicyBinding
metadata:
  name: services.core.fieldgate
  labels:
    app.kubernetes.io/name: fieldgate
    app.kubernetes.io/component: policy
spec:
  policyName: services.core.fieldgate
  validationActions:
    - Deny
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicy
metadata:
  name: services.core.fieldgate-warn
  labels:
    app.kubernetes.io/name: fieldgate
    app.kubernetes.io/component: policy
spec:
  failurePolicy: Ignore
  matchConstraints:
    matchPolicy: Equivalent
    resourceRules:
      - apiGroups:
          - ""
        apiVersions:
          - v1
        resources:
          - services
        operations:
          - CREATE
          - UPDATE
        scope: Namespaced
      - apiGroups:
          - ""
        apiVersions:
          - v1
        resources:
          - services/status
        operations:
          - UPDATE
        scope: Namespaced
    namespaceSelector:
      matchExpressions:
        - key: kubernetes.io/metadata.name
          operator: NotIn
          values:
            - kube-system
  matchConditions:
    - name: rules-apply
      expression: size(object.?spec.?loadBalancerSourceRanges.orValue([])) > 0 || object.?metadata.?annotations[?"service.beta.kubernetes.io/load-balancer-source-ranges"].hasValue()
    - name: guarded-field-changes
      expression: '!(request.?subResource.orValue("") in ["status"]) || object.?metadata.?annotations[?"service.beta.kubernetes.io/load-balancer-source-ranges"] != oldObject.?metadata.?annotations[?"service.beta.kubernetes.io/load-balancer-source-ranges"]'
  variables:
    - name: loadBalancerSourceRanges
      expression: object.?spec.?loadBalancerSourceRanges.orValue(dyn(null))
    - name: oldLoadBalancerSourceRanges
      expression: oldObject.?spec.?loadBalancerSourceRanges.orValue(dyn(null))
    - name: untouchedLoadBalancerSourceRanges
      expression: variables.loadBalancerSourceRanges == variables.oldLoadBalancerSourceRanges
    - name: loadBalancerSourceRanges2
      expression: object.?metadata.?annotations[?"service.beta.kubernetes.io/load-balancer-source-ranges"].orValue(dyn(null))
    - name: oldLoadBalancerSourceRanges2
      expression: oldObject.?metadata.?annotations[?"service.beta.kubernetes.io/load-balancer-source-ranges"].orValue(dyn(null))
    - name: rule_source_range_annotation_ignored
      expression: |-
        oldObject != null
        && variables.untouchedLoadBalancerSourceRanges
        && variables.loadBalancerSourceRanges2 == variables.oldLoadBalancerSourceRanges2
        ? []
        : variables.loadBalancerSourceRanges != null
          && size(variables.loadBalancerSourceRanges) != 0
          && variables.loadBalancerSourceRanges2 != null
          && variables.loadBalancerSourceRanges2.trim() != ""
          ? [
              "metadata.annotations[service.beta.kubernetes.io/load-balancer-source-ranges]: is ignored while spec.loadBalancerSourceRanges is set [source-range-annotation-ignored]"
            ]
          : []
    - name: violations
      expression: variables.rule_source_range_annotation_ignored
    - name: violationSizes
      expression: variables.violations.transformList(i, line, i < 150, size(bytes(line)) + 2)
    - name: listedViolations
      expression: |-
        variables.violationSizes.transformList(i, _,
          variables.violationSizes.transformList(j, length, j <= i, length).sum() <= 3500,
          variables.violations[i]
        )
  validations:
    - expression: size(variables.violations) == 0
      messageExpression: |-
        variables.listedViolations.join("; ") + (
          size(variables.listedViolations) < size(variables.violations)
          ? "; and " + string(size(variables.violations) - size(variables.listedViolations)) + " more"
          : ""
        )
      reason: Invalid
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicyBinding
metadata:
  name: services.core.fieldgate-warn
  labels:
    app.kubernetes.io/name: fieldgate
    app.kubernetes.io/component: policy
spec:
  policyName: services.core.fieldgate-warn
  validationActions:
    - Warn
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicy
metadata:
  name: cloudstackclusters.infrastructure.cluster.x-k8s.io.fieldgate
  labels:
    app.kubernetes.io/name: fieldgate
    app.kubernetes.io/component: policy
spec:
  failurePolicy: Fail
  matchConstraints:
    matchPolicy: Equivalent
    resourceRules:
      - apiGroups:
          - infrastructure.cluster.x-k8s.io
        apiVersions:
          - v1beta2
          - v1beta3
        resources:
          - cloudstackclusters
        operations:
          - CREATE
          - UPDATE
        scope: Namespaced
  variables:
    - name: failureDomains
      expression: object.?spec.?failureDomains.orValue(dyn(null))
    - name: oldFailureDomains
      expression: oldObject.?spec.?failureDomains.orValue(dyn(null))
    - name: untouchedFailureDomains
      expression: variables.failureDomains == variables.oldFailureDomains
    - name: rule_failure_domains_required
      expression: |-
        oldObject != null && variables.untouchedFailureDomains
        ? []
        : (variables.failureDomains == null || size(variables.failureDomains) == 0)
          && (oldObject == null || (variables.oldFailureDomains != null && size(variables.oldFailureDomains) != 0))
          ? ["spec.failureDomains: Required value: must be set and not empty [failure-domains-required]"]
          : []
    - name: failureDomainsItems
      expression: "variables.failureDomains != null ? variables.failureDomains : []"
    - name: oldFailureDomainsItems
      expression: "variables.oldFailureDomains != null ? variables.oldFailureDomains : []"
    - name: partnersOfFailureDomains
      expression: |-
        variables.failureDomainsItems.transformList(i, item,
          (i < size(variables.oldFailureDomainsItems) && variables.oldFailureDomainsItems[i] == item)
          || item in variables.oldFailureDomainsItems
          ? [item]
          : variables.oldFailureDomainsItems.filter(old,
              item.?name.orValue(dyn(null)) != null && item.name != ""
              ? optional.ofNonZeroValue(item.?name.orValue("")) == optional.ofNonZeroValue(old.?name.orValue(""))
              : optional.ofNonZeroValue(item.?name.orValue("")) == optional.ofNonZeroValue(old.?name.orValue(""))
                && optional.ofNonZeroValue(item.?account.orValue("")) == optional.ofNonZeroValue(old.?account.orValue(""))
                && optional.ofNonZeroValue(item.?domain.orValue("")) == optional.ofNonZeroValue(old.?domain.orValue(""))
                && optional.ofNonZeroValue(item.?acsEndpoint.?name.orValue(""))
                == optional.ofNonZeroValue(old.?acsEndpoint.?name.orValue(""))
                && optional.ofNonZeroValue(item.?acsEndpoint[?"namespace"].orValue(""))
                == optional.ofNonZeroValue(old.?acsEndpoint[?"namespace"].orValue(""))
                && optional.ofNonZeroValue(item.?zone.?name.orValue("")) == optional.ofNonZeroValue(old.?zone.?name.orValue(""))
                && optional.ofNonZeroValue(item.?zone.?id.orValue("")) == optional.ofNonZeroValue(old.?zone.?id.orValue(""))
                && optional.ofNonZeroValue(item.?zone.?network.?name.orValue(""))
                == optional.ofNonZeroValue(old.?zone.?network.?name.orValue(""))
                && optional.ofNonZeroValue(item.?zone.?network.?id.orValue(""))
                == optional.ofNonZeroValue(old.?zone.?network.?id.orValue(""))
                && optional.ofNonZeroValue(item.?zone.?network.?type.orValue(""))
                == optional.ofNonZeroValue(old.?zone.?network.?type.orValue(""))
            )
        )
    - name: rule_failure_domain_name
      expression: |-
        oldObject != null && variables.untouchedFailureDomains
        ? []
        : variables.failureDomainsItems.transformList(i, item,
            (item.?name.orValue(dyn(null)) == null || item.name == "")
            && !variables.partnersOfFailureDomains[i].exists(old, old.?name.orValue(dyn(null)) == null || old.name == ""),
            "spec.failureDomains[" + string(i) + "].name: Required value: must be set and not empty [failure-domain-name]"
          )
          + variables.failureDomainsItems.transformList(i, item,
            item.?name.orValue(dyn(null)) != null
            && item.name != ""
            && (size(item.name) > 253 || !item.name.matches("^[a-z0-9]([-a-z0-9]*[a-z0-9])?([.][a-z0-9]([-a-z0-9]*[a-z0-9])?)*$"))
            && !variables.partnersOfFailureDomains[i].exists(old,
              optional.ofNonZeroValue(item.?name.orValue("")) == optional.ofNonZeroValue(old.?name.orValue(""))
            ),
            "spec.failureDomains[" + string(i) + "].name: Invalid value: must be a DNS-1123 subdomain: at most 253 of a-z, 0-9, '-' and '.', each part starting and ending with a letter or digit [failure-domain-name]"
          )
    - name: nameValues
      expression: 'variables.failureDomainsItems.map(other, other.?name.orValue(dyn(null)) != null && other.name != "" ? other.name : "")'
    - name: rule_failure_domain_unique
      expression: |-
        oldObject != null && variables.untouchedFailureDomains
        ? []
        : variables.failureDomainsItems.transformList(i, item,
            item.?name.orValue(dyn(null)) != null
            && item.name != ""
            && variables.nameValues.indexOf(item.?name.orValue(dyn(null)) != null && item.name != "" ? item.name : "") != i
            && size(
              variables.failureDomainsItems.transformList(otherIndex, other,
                otherIndex <= i
                && optional.ofNonZeroValue(item.?name.orValue("")) == optional.ofNonZeroValue(other.?name.orValue("")),
                other
              )
            )
            > size(
              variables.oldFailureDomainsItems.filter(other,
                optional.ofNonZeroValue(item.?name.orValue("")) == optional.ofNonZeroValue(other.?name.orValue(""))
              )
            ),
            "spec.failureDomains[" + string(i) + "].name: Duplicate value: each name may be used only once [failure-domain-unique]"
          )
    - name: rule_failure_domain_network
      expression: |-
        oldObject != null && variables.untouchedFailureDomains
        ? []
        : variables.failureDomainsItems.transformList(i, item,
            (item.?zone.?network.?name.orValue(dyn(null)) == null || item.zone.network.name == "")
            && (item.?zone.?network.?id.orValue(dyn(null)) == null || item.zone.network.id == "")
            && !variables.partnersOfFailureDomains[i].exists(old,
              (old.?zone.?network.?name.orValue(dyn(null)) == null || old.zone.network.name == "")
              && (old.?zone.?network.?id.orValue(dyn(null)) == null || old.zone.network.id == "")
            ),
            "spec.failureDomains[" + string(i) + "].zone.network: Required value: set name or id [failure-domain-network]"
          )
    - name: rule_failure_domain_endpoint
      expression: |-
        oldObject != null && variables.untouchedFailureDomains
        ? []
        : variables.failureDomainsItems.transformList(i, item,
            (item.?acsEndpoint.?name.orValue(dyn(null)) == null || item.acsEndpoint.name == "")
            && !variables.partnersOfFailureDomains[i].exists(old,
              old.?acsEndpoint.?name.orValue(dyn(null)) == null || old.acsEndpoint.name == ""
            ),
            "spec.failureDomains[" + string(i) + "].acsEndpoint.name: Required value: must be set and not empty [failure-domain-endpoint]"
          )
          + variables.failureDomainsItems.transformList(i, item,
            (item.?acsEndpoint[?"namespace"].orValue(dyn(null)) == null || item.acsEndpoint["namespace"] == "")
            && !variables.partnersOfFailureDomains[i].exists(old,
              old.?acsEndpoint[?"namespace"].orValue(dyn(null)) == null || old.acsEndpoint["namespace"] == ""
            ),
            "spec.failureDomains[" + string(i) + "].acsEndpoint.namespace: Required value: must be set and not empty [failure-domain-endpoint]"
          )
    - name: rule_failure_domain_immutable
      expression: |-
        oldObject == null || variables.untouchedFailureDomains
        ? []
        : variables.failureDomainsItems.transformList(i, item,
            item.?name.orValue(dyn(null)) != null
            && item.name != ""
            && (i >= size(variables.oldFailureDomainsItems) || variables.oldFailureDomainsItems[i] != item)
            && !(item in variables.oldFailureDomainsItems),
            [
              variables.oldFailureDomainsItems.map(old,
                optional.ofNonZeroValue(item.?name.orValue("")) == optional.ofNonZeroValue(old.?name.orValue("")),
                [
                  optional.ofNonZeroValue(item.?account.orValue("")) != optional.ofNonZeroValue(old.?account.orValue(""))
                  ? "spec.failureDomains[" + string(i) + "].account: Forbidden: cannot be changed [failure-domain-immutable]"
                  : "",
                  optional.ofNonZeroValue(item.?domain.orValue("")) != optional.ofNonZeroValue(old.?domain.orValue(""))
                  ? "spec.failureDomains[" + string(i) + "].domain: Forbidden: cannot be changed [failure-domain-immutable]"
                  : "",
                  optional.ofNonZeroValue(item.?acsEndpoint.?name.orValue(""))
                  != optional.ofNonZeroValue(old.?acsEndpoint.?name.orValue(""))
                  && old.?acsEndpoint.?name.orValue(dyn(null)) != null
                  && old.acsEndpoint.name != ""
                  ? "spec.failureDomains[" + string(i) + "].acsEndpoint.name: Forbidden: cannot be changed [failure-domain-immutable]"
                  : "",
                  optional.ofNonZeroValue(item.?acsEndpoint[?"namespace"].orValue(""))
                  != optional.ofNonZeroValue(old.?acsEndpoint[?"namespace"].orValue(""))
                  && old.?acsEndpoint[?"namespace"].orValue(dyn(null)) != null
                  && old.acsEndpoint["namespace"] != ""
                  ? "spec.failureDomains[" + string(i) + "].acsEndpoint.namespace: Forbidden: cannot be changed [failure-domain-immutable]"
                  : "",
                  optional.ofNonZeroValue(item.?zone.?name.orValue("")) != optional.ofNonZeroValue(old.?zone.?name.orValue(""))
                  ? "spec.failureDomains[" + string(i) + "].zone.name: Forbidden: cannot be changed [failure-domain-immutable]"
                  : "",
                  optional.ofNonZeroValue(item.?zone.?id.orValue("")) != optional.ofNonZeroValue(old.?zone.?id.orValue(""))
                  ? "spec.failureDomains[" + string(i) + "].zone.id: Forbidden: cannot be changed [failure-domain-immutable]"
                  : "",
                  optional.ofNonZeroValue(item.?zone.?network.?name.orValue(""))
                  != optional.ofNonZeroValue(old.?zone.?network.?name.orValue(""))
                  && (
                    (old.?zone.?network.?name.orValue(dyn(null)) != null && old.zone.network.name != "")
                    || (old.?zone.?network.?id.orValue(dyn(null)) != null && old.zone.network.id != "")
                  )
                  ? "spec.failureDomains[" + string(i) + "].zone.network.name: Forbidden: cannot be changed [failure-domain-immutable]"
                  : "",
                  optional.ofNonZeroValue(item.?zone.?network.?id.orValue(""))
                  != optional.ofNonZeroValue(old.?zone.?network.?id.orValue(""))
                  && (
                    (old.?zone.?network.?name.orValue(dyn(null)) != null && old.zone.network.name != "")
                    || (old.?zone.?network.?id.orValue(dyn(null)) != null && old.zone.network.id != "")
                  )
                  ? "spec.failureDomains[" + string(i) + "].zone.network.id: Forbidden: cannot be changed [failure-domain-immutable]"
                  : "",
                  optional.ofNonZeroValue(item.?zone.?network.?type.orValue(""))
                  != optional.ofNonZeroValue(old.?zone.?network.?type.orValue(""))
                  ? "spec.failureDomains[" + string(i) + "].zone.network.type: Forbidden: cannot be changed [failure-domain-immutable]"
                  : ""
                ].filter(line, line != "")
              )
            ].map(itemTries,
              itemTries == [] || [] in itemTries ? [] : itemTries[0]
            )[0].join("\n")
          ).join("\n").split("\n").filter(line, line != "")
    - name: mapResult
      expression: 'variables.failureDomainsItems.map(x, x.?name.orValue(dyn(null)) != null ? x.name : "")'
    - name: failureDomainsItems2
      expression: "variables.failureDomains != null ? variables.mapResult : []"
    - name: sameFailureDomains
      expression: |-
        size(variables.failureDomainsItems) == size(variables.oldFailureDomainsItems)
        && variables.failureDomainsItems.all(aIndex, a,
          optional.ofNonZeroValue(a.?name.orValue(""))
          == optional.ofNonZeroValue(variables.oldFailureDomainsItems[aIndex].?name.orValue(""))
        )
    - name: sameFailureDomains2
      expression: |-
        size(variables.failureDomainsItems) == size(variables.oldFailureDomainsItems)
        && variables.failureDomainsItems.all(aIndex, a,
          optional.ofNonZeroValue(a.?name.orValue(""))
          == optional.ofNonZeroValue(variables.oldFailureDomainsItems[aIndex].?name.orValue(""))
          && a.?name.orValue(dyn(null)) == variables.oldFailureDomainsItems[aIndex].?name.orValue(dyn(null))
        )
    - name: oldMapResult
      expression: 'variables.oldFailureDomainsItems.map(x, x.?name.orValue(dyn(null)) != null ? x.name : "")'
    - name: oldFailureDomainsItems2
      expression: "variables.oldFailureDomains != null ? variables.oldMapResult : []"
    - name: sameFailureDomains3
      expression: |-
        size(variables.failureDomainsItems2) == size(variables.oldFailureDomainsItems2)
        && variables.failureDomainsItems2 == variables.oldFailureDomainsItems2
    - name: rule_failure_domain_kept
      expression: |-
        oldObject == null || variables.untouchedFailureDomains
        ? []
        : variables.oldFailureDomains != null
          && variables.oldFailureDomainsItems.exists(x, x.?name.orValue(dyn(null)) != null && x.name != "")
          && !variables.oldFailureDomainsItems.exists(x,
            x.?name.orValue(dyn(null)) != null && x.name != "" && x.name in variables.failureDomainsItems2
          )
          && (
            (variables.failureDomains != null) != (variables.oldFailureDomains != null)
            || !variables.sameFailureDomains
            || !variables.sameFailureDomains2
            || !variables.sameFailureDomains3
          )
          ? ["spec.failureDomains: Forbidden: must keep at least one of the current failure domains [failure-domain-kept]"]
          : []
    - name: host
      expression: object.?spec.?controlPlaneEndpoint.?host.orValue(dyn(null))
    - name: oldHost
      expression: oldObject.?spec.?controlPlaneEndpoint.?host.orValue(dyn(null))
    - name: port
      expression: object.?spec.?controlPlaneEndpoint.?port.orValue(dyn(null))
    - name: oldPort
      expression: oldObject.?spec.?controlPlaneEndpoint.?port.orValue(dyn(null))
    - name: rule_endpoint_immutable
      expression: |-
        oldObject == null || (variables.host == variables.oldHost && variables.port == variables.oldPort)
        ? []
        : (
            optional.ofNonZeroValue(variables.host) != optional.ofNonZeroValue(variables.oldHost)
            && variables.oldHost != null
            && variables.oldHost != ""
            ? ["spec.controlPlaneEndpoint.host: Forbidden: cannot be changed [endpoint-immutable]"]
            : []
          )
          + (
            variables.port != variables.oldPort && variables.oldHost != null && variables.oldHost != ""
            ? ["spec.controlPlaneEndpoint.port: Forbidden: cannot be changed [endpoint-immutable]"]
            : []
          )
    - name: violations
      expression: |-
        variables.rule_failure_domains_required
        + variables.rule_failure_domain_name
        + variables.rule_failure_domain_unique
        + variables.rule_failure_domain_network
        + variables.rule_failure_domain_endpoint
        + variables.rule_failure_domain_immutable
        + variables.rule_failure_domain_kept
        + variables.rule_endpoint_immutable
    - name: violationSizes
      expression: variables.violations.transformList(i, line, i < 150, size(bytes(line)) + 2)
    - name: listedViolations
      expression: |-
        variables.violationSizes.transformList(i, _,
          variables.violationSizes.transformList(j, length, j <= i, length).sum() <= 5080,
          variables.violations[i]
        )
  validations:
    - expression: size(variables.violations) == 0
      messageExpression: |-
        variables.listedViolations.join("; ") + (
          size(variables.listedViolations) < size(variables.violations)
          ? "; and " + string(size(variables.violations) - size(variables.listedViolations)) + " more"
          : ""
        )
      reason: Invalid
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicyBinding
metadata:
  name: cloudstackclusters.infrastructure.cluster.x-k8s.io.fieldgate
  labels:
    app.kubernetes.io/name: fieldgate
    app.kubernetes.io/component: policy
spec:
  policyName: cloudstackclusters.infrastructure.cluster.x-k8s.io.fieldgate
  validationActions:
    - Deny
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicy
metadata:
  name: dnsrecordsets.dns.cnrm.cloud.google.com.fieldgate
  labels:
    app.kubernetes.io/name: fieldgate
    app.kubernetes.io/component: policy
spec:
  failurePolicy: Fail
  matchConstraints:
    matchPolicy: Equivalent
    resourceRules:
      - apiGroups:
          - dns.cnrm.cloud.google.com
        apiVersions:
          - v1beta1
        resources:
          - dnsrecordsets
        operations:
          - CREATE
          - UPDATE
        scope: Namespaced
  variables:
    - name: rrdatasRefs
      expression: object.?spec.?rrdatasRefs.orValue(dyn(null))
    - name: oldRrdatasRefs
      expression: oldObject.?spec.?rrdatasRefs.orValue(dyn(null))
    - name: untouchedRrdatasRefs
      expression: variables.rrdatasRefs == variables.oldRrdatasRefs
    - name: rrdatas
      expression: object.?spec.?rrdatas.orValue(dyn(null))
    - name: oldRrdatas
      expression: oldObject.?spec.?rrdatas.orValue(dyn(null))
    - name: untouchedRrdatas
      expression: variables.rrdatas == variables.oldRrdatas
    - name: routingPolicy
      expression: object.?spec.?routingPolicy.orValue(dyn(null))
    - name: oldRoutingPolicy
      expression: oldObject.?spec.?routingPolicy.orValue(dyn(null))
    - name: untouchedRoutingPolicy
      expression: variables.routingPolicy == variables.oldRoutingPolicy
    - name: rrdatasItems
      expression: 'variables.rrdatas != null ? variables.rrdatas.map(one, one == null ? dyn("") : one) : []'
    - name: oldRrdatasItems
      expression: 'variables.oldRrdatas != null ? variables.oldRrdatas.map(one, one == null ? dyn("") : one) : []'
    - name: sameRrdatas
      expression: |-
        [[variables.rrdatasItems, variables.oldRrdatasItems]].all(pair,
          pair[0] == pair[1]
          || (size(pair[0]) == size(pair[1]) && pair[0].all(a, size(pair[0].filter(b, a == b)) == size(pair[1].filter(b, a == b))))
        )
    - name: rrdatasRefsItems
      expression: "variables.rrdatasRefs != null ? variables.rrdatasRefs : []"
    - name: oldRrdatasRefsItems
      expression: "variables.oldRrdatasRefs != null ? variables.oldRrdatasRefs : []"
    - name: sameRrdatasRefs
      expression: |-
        [[variables.rrdatasRefsItems, variables.oldRrdatasRefsItems]].all(pair,
          pair[0] == pair[1]
          || (
            size(pair[0]) == size(pair[1])
            && pair[0].all(a,
              [
                pair.map(side,
                  size(
                    side.filter(b,
                      optional.ofNonZeroValue(a.?name.orValue("")) == optional.ofNonZeroValue(b.?name.orValue(""))
                      && optional.ofNonZeroValue(a[?"namespace"].orValue(""))
                      == optional.ofNonZeroValue(b[?"namespace"].orValue(""))
                      && optional.ofNonZeroValue(a.?external.orValue("")) == optional.ofNonZeroValue(b.?external.orValue(""))
                      && optional.ofNonZeroValue(a.?kind.orValue("")) == optional.ofNonZeroValue(b.?kind.orValue(""))
                    )
                  )
                )
              ].all(counts, counts[0] == counts[1])
            )
          )
        )
    - name: geo
      expression: object.?spec.?routingPolicy.?geo.orValue(dyn(null))
    - name: geoItems
      expression: "variables.geo != null ? variables.geo : []"
    - name: oldGeo
      expression: oldObject.?spec.?routingPolicy.?geo.orValue(dyn(null))
    - name: oldGeoItems
      expression: "variables.oldGeo != null ? variables.oldGeo : []"
    - name: sameGeo
      expression: |-
        [[variables.geoItems, variables.oldGeoItems]].all(pair,
          pair[0] == pair[1]
          || (
            size(pair[0]) == size(pair[1])
            && pair[0].all(a,
              [
                pair.map(side,
                  size(
                    side.filter(b,
                      optional.ofNonZeroValue(a.?location.orValue("")) == optional.ofNonZeroValue(b.?location.orValue(""))
                      && [
                        [
                          a.?rrdatasRefs.orValue(dyn(null)) != null ? a.rrdatasRefs : [],
                          b.?rrdatasRefs.orValue(dyn(null)) != null ? b.rrdatasRefs : []
                        ]
                      ].all(pair2,
                        pair2[0] == pair2[1]
                        || (
                          size(pair2[0]) == size(pair2[1])
                          && pair2[0].all(a2,
                            [
                              pair2.map(side2,
                                size(
                                  side2.filter(b2,
                                    optional.ofNonZeroValue(a2.?name.orValue(""))
                                    == optional.ofNonZeroValue(b2.?name.orValue(""))
                                    && optional.ofNonZeroValue(a2[?"namespace"].orValue(""))
                                    == optional.ofNonZeroValue(b2[?"namespace"].orValue(""))
                                    && optional.ofNonZeroValue(a2.?external.orValue(""))
                                    == optional.ofNonZeroValue(b2.?external.orValue(""))
                                    && optional.ofNonZeroValue(a2.?kind.orValue(""))
                                    == optional.ofNonZeroValue(b2.?kind.orValue(""))
                                  )
                                )
                              )
                            ].all(counts2, counts2[0] == counts2[1])
                          )
                        )
                      )
                    )
                  )
                )
              ].all(counts, counts[0] == counts[1])
            )
          )
        )
    - name: wrr
      expression: object.?spec.?routingPolicy.?wrr.orValue(dyn(null))
    - name: wrrItems
      expression: "variables.wrr != null ? variables.wrr : []"
    - name: oldWrr
      expression: oldObject.?spec.?routingPolicy.?wrr.orValue(dyn(null))
    - name: oldWrrItems
      expression: "variables.oldWrr != null ? variables.oldWrr : []"
    - name: sameWrr
      expression: |-
        [[variables.wrrItems, variables.oldWrrItems]].all(pair,
          pair[0] == pair[1]
          || (
            size(pair[0]) == size(pair[1])
            && pair[0].all(a,
              [
                pair.map(side,
                  size(
                    side.filter(b,
                      a.?weight.orValue(dyn(null)) == b.?weight.orValue(dyn(null))
                      && [
                        [
                          a.?rrdatasRefs.orValue(dyn(null)) != null ? a.rrdatasRefs : [],
                          b.?rrdatasRefs.orValue(dyn(null)) != null ? b.rrdatasRefs : []
                        ]
                      ].all(pair2,
                        pair2[0] == pair2[1]
                        || (
                          size(pair2[0]) == size(pair2[1])
                          && pair2[0].all(a2,
                            [
                              pair2.map(side2,
                                size(
                                  side2.filter(b2,
                                    optional.ofNonZeroValue(a2.?name.orValue(""))
                                    == optional.ofNonZeroValue(b2.?name.orValue(""))
                                    && optional.ofNonZeroValue(a2[?"namespace"].orValue(""))
                                    == optional.ofNonZeroValue(b2[?"namespace"].orValue(""))
                                    && optional.ofNonZeroValue(a2.?external.orValue(""))
                                    == optional.ofNonZeroValue(b2.?external.orValue(""))
                                    && optional.ofNonZeroValue(a2.?kind.orValue(""))
                                    == optional.ofNonZeroValue(b2.?kind.orValue(""))
                                  )
                                )
                              )
                            ].all(counts2, counts2[0] == counts2[1])
                          )
                        )
                      )
                    )
                  )
                )
              ].all(counts, counts[0] == counts[1])
            )
          )
        )
    - name: backupGeo
      expression: object.?spec.?routingPolicy.?primaryBackup.?backupGeo.orValue(dyn(null))
    - name: backupGeoItems
      expression: "variables.backupGeo != null ? variables.backupGeo : []"
    - name: oldBackupGeo
      expression: oldObject.?spec.?routingPolicy.?primaryBackup.?backupGeo.orValue(dyn(null))
    - name: oldBackupGeoItems
      expression: "variables.oldBackupGeo != null ? variables.oldBackupGeo : []"
    - name: sameBackupGeo
      expression: |-
        [[variables.backupGeoItems, variables.oldBackupGeoItems]].all(pair,
          pair[0] == pair[1]
          || (
            size(pair[0]) == size(pair[1])
            && pair[0].all(a,
              [
                pair.map(side,
                  size(
                    side.filter(b,
                      optional.ofNonZeroValue(a.?location.orValue("")) == optional.ofNonZeroValue(b.?location.orValue(""))
                      && [
                        [
                          a.?rrdatasRefs.orValue(dyn(null)) != null ? a.rrdatasRefs : [],
                          b.?rrdatasRefs.orValue(dyn(null)) != null ? b.rrdatasRefs : []
                        ]
                      ].all(pair2,
                        pair2[0] == pair2[1]
                        || (
                          size(pair2[0]) == size(pair2[1])
                          && pair2[0].all(a2,
                            [
                              pair2.map(side2,
                                size(
                                  side2.filter(b2,
                                    optional.ofNonZeroValue(a2.?name.orValue(""))
                                    == optional.ofNonZeroValue(b2.?name.orValue(""))
                                    && optional.ofNonZeroValue(a2[?"namespace"].orValue(""))
                                    == optional.ofNonZeroValue(b2[?"namespace"].orValue(""))
                                    && optional.ofNonZeroValue(a2.?external.orValue(""))
                                    == optional.ofNonZeroValue(b2.?external.orValue(""))
                                    && optional.ofNonZeroValue(a2.?kind.orValue(""))
                                    == optional.ofNonZeroValue(b2.?kind.orValue(""))
                                  )
                                )
                              )
                            ].all(counts2, counts2[0] == counts2[1])
                          )
                        )
                      )
                    )
                  )
                )
              ].all(counts, counts[0] == counts[1])
            )
          )
        )
    - name: rule_record_data_exactly_one
      expression: |-
        oldObject != null && variables.untouchedRrdatasRefs && variables.untouchedRrdatas && variables.untouchedRoutingPolicy
        ? []
        : (
            (variables.rrdatasRefs == null || size(variables.rrdatasRefs) == 0)
            && (variables.rrdatas == null || size(variables.rrdatas) == 0)
            && (variables.routingPolicy == null || size(dyn(variables.routingPolicy)) == 0)
            && (
              oldObject == null
              || (variables.oldRrdatasRefs != null && size(variables.oldRrdatasRefs) != 0)
              || (variables.oldRrdatas != null && size(variables.oldRrdatas) != 0)
              || (variables.oldRoutingPolicy != null && size(dyn(variables.oldRoutingPolicy)) != 0)
            )
            ? ["spec.rrdatasRefs: Required value: set one of rrdatasRefs, rrdatas or routingPolicy [record-data-exactly-one]"]
            : []
          )
          + (
            variables.rrdatas != null
            && size(variables.rrdatas) != 0
            && variables.rrdatasRefs != null
            && size(variables.rrdatasRefs) != 0
            && (
              oldObject == null
              || !variables.sameRrdatas
              || !variables.sameRrdatasRefs
              || !variables.sameGeo
              || !variables.sameWrr
              || !variables.sameBackupGeo
              || variables.oldRrdatas == null
              || size(variables.oldRrdatas) == 0
              || variables.oldRrdatasRefs == null
              || size(variables.oldRrdatasRefs) == 0
            )
            ? ["spec.rrdatas: Forbidden: set only one of rrdatasRefs, rrdatas or routingPolicy [record-data-exactly-one]"]
            : []
          )
          + (
            variables.routingPolicy != null
            && size(dyn(variables.routingPolicy)) != 0
            && (
              (variables.rrdatasRefs != null && size(variables.rrdatasRefs) != 0)
              || (variables.rrdatas != null && size(variables.rrdatas) != 0)
            )
            && (
              oldObject == null
              || !variables.sameGeo
              || !variables.sameWrr
              || !variables.sameBackupGeo
              || !variables.sameRrdatasRefs
              || !variables.sameRrdatas
              || variables.oldRoutingPolicy == null
              || size(dyn(variables.oldRoutingPolicy)) == 0
              || (
                (variables.oldRrdatasRefs == null || size(variables.oldRrdatasRefs) == 0)
                && (variables.oldRrdatas == null || size(variables.oldRrdatas) == 0)
              )
            )
            ? ["spec.routingPolicy: Forbidden: set only one of rrdatasRefs, rrdatas or routingPolicy [record-data-exactly-one]"]
            : []
          )
    - name: untouchedGeo
      expression: variables.geo == variables.oldGeo
    - name: untouchedWrr
      expression: variables.wrr == variables.oldWrr
    - name: untouchedBackupGeo
      expression: variables.backupGeo == variables.oldBackupGeo
    - name: partnersOfRrdatasRefs
      expression: |-
        variables.rrdatasRefsItems.transformList(i, item,
          (i < size(variables.oldRrdatasRefsItems) && variables.oldRrdatasRefsItems[i] == item)
          || item in variables.oldRrdatasRefsItems
          ? [item]
          : variables.oldRrdatasRefsItems.filter(old,
              optional.ofNonZeroValue(item.?name.orValue("")) == optional.ofNonZeroValue(old.?name.orValue(""))
              && optional.ofNonZeroValue(item[?"namespace"].orValue("")) == optional.ofNonZeroValue(old[?"namespace"].orValue(""))
              && optional.ofNonZeroValue(item.?external.orValue("")) == optional.ofNonZeroValue(old.?external.orValue(""))
              && optional.ofNonZeroValue(item.?kind.orValue("")) == optional.ofNonZeroValue(old.?kind.orValue(""))
            )
        )
    - name: rule_record_data_reference
      expression: |-
        oldObject != null
        && variables.untouchedRrdatasRefs
        && variables.untouchedGeo
        && variables.untouchedWrr
        && variables.untouchedBackupGeo
        ? []
        : variables.rrdatasRefsItems.transformList(i, item,
            (item.?name.orValue(dyn(null)) == null || item.name == "")
            && (item.?external.orValue(dyn(null)) == null || item.external == "")
            && !variables.partnersOfRrdatasRefs[i].exists(old,
              (old.?name.orValue(dyn(null)) == null || old.name == "")
              && (old.?external.orValue(dyn(null)) == null || old.external == "")
            ),
            "spec.rrdatasRefs[" + string(i) + "]: Required value: set name or external [record-data-reference]"
          )
          + variables.rrdatasRefsItems.transformList(i, item,
            (
              (item.?name.orValue(dyn(null)) != null && item.name != "")
              || (item[?"namespace"].orValue(dyn(null)) != null && item["namespace"] != "")
            )
            && item.?external.orValue(dyn(null)) != null
            && item.external != ""
            && variables.partnersOfRrdatasRefs[i] == [],
            "spec.rrdatasRefs[" + string(i) + "].external: Forbidden: may not stand beside name or namespace; use one or the other [record-data-reference]"
          )
          + variables.rrdatasRefsItems.transformList(i, item,
            item.?kind.orValue(dyn(null)) != null
            && item.kind != ""
            && !(item.kind in ["ComputeAddress"])
            && variables.partnersOfRrdatasRefs[i] == [],
            "spec.rrdatasRefs[" + string(i) + "].kind: Unsupported value: supported values: \"ComputeAddress\" [record-data-reference]"
          )
          + variables.geoItems.transformList(i, item,
            (item.?rrdatasRefs.orValue(dyn(null)) != null ? item.rrdatasRefs : []).transformList(j, item2,
              (item2.?name.orValue(dyn(null)) == null || item2.name == "")
              && (item2.?external.orValue(dyn(null)) == null || item2.external == "")
              && !variables.oldGeoItems.exists(old,
                (old.?rrdatasRefs.orValue(dyn(null)) != null ? old.rrdatasRefs : []).exists(old2,
                  optional.ofNonZeroValue(item2.?name.orValue("")) == optional.ofNonZeroValue(old2.?name.orValue(""))
                  && optional.ofNonZeroValue(item2[?"namespace"].orValue(""))
                  == optional.ofNonZeroValue(old2[?"namespace"].orValue(""))
                  && optional.ofNonZeroValue(item2.?external.orValue("")) == optional.ofNonZeroValue(old2.?external.orValue(""))
                  && optional.ofNonZeroValue(item2.?kind.orValue("")) == optional.ofNonZeroValue(old2.?kind.orValue(""))
                  && (old2.?name.orValue(dyn(null)) == null || old2.name == "")
                  && (old2.?external.orValue(dyn(null)) == null || old2.external == "")
                )
              ),
              "spec.routingPolicy.geo[" + string(i) + "].rrdatasRefs[" + string(j) + "]: Required value: set name or external [record-data-reference]"
            ).join("\n")
          ).join("\n").split("\n").filter(line, line != "")
          + variables.geoItems.transformList(i, item,
            (item.?rrdatasRefs.orValue(dyn(null)) != null ? item.rrdatasRefs : []).transformList(j, item2,
              (
                (item2.?name.orValue(dyn(null)) != null && item2.name != "")
                || (item2[?"namespace"].orValue(dyn(null)) != null && item2["namespace"] != "")
              )
              && item2.?external.orValue(dyn(null)) != null
              && item2.external != ""
              && !variables.oldGeoItems.exists(old,
                (old.?rrdatasRefs.orValue(dyn(null)) != null ? old.rrdatasRefs : []).exists(old2,
                  optional.ofNonZeroValue(item2.?name.orValue("")) == optional.ofNonZeroValue(old2.?name.orValue(""))
                  && optional.ofNonZeroValue(item2[?"namespace"].orValue(""))
                  == optional.ofNonZeroValue(old2[?"namespace"].orValue(""))
                  && optional.ofNonZeroValue(item2.?external.orValue("")) == optional.ofNonZeroValue(old2.?external.orValue(""))
                  && optional.ofNonZeroValue(item2.?kind.orValue("")) == optional.ofNonZeroValue(old2.?kind.orValue(""))
                )
              ),
              "spec.routingPolicy.geo[" + string(i) + "].rrdatasRefs[" + string(j) + "].external: Forbidden: may not stand beside name or namespace; use one or the other [record-data-reference]"
            ).join("\n")
          ).join("\n").split("\n").filter(line, line != "")
          + variables.geoItems.transformList(i, item,
            (item.?rrdatasRefs.orValue(dyn(null)) != null ? item.rrdatasRefs : []).transformList(j, item2,
              item2.?kind.orValue(dyn(null)) != null
              && item2.kind != ""
              && !(item2.kind in ["ComputeAddress"])
              && !variables.oldGeoItems.exists(old,
                (old.?rrdatasRefs.orValue(dyn(null)) != null ? old.rrdatasRefs : []).exists(old2,
                  optional.ofNonZeroValue(item2.?name.orValue("")) == optional.ofNonZeroValue(old2.?name.orValue(""))
                  && optional.ofNonZeroValue(item2[?"namespace"].orValue(""))
                  == optional.ofNonZeroValue(old2[?"namespace"].orValue(""))
                  && optional.ofNonZeroValue(item2.?external.orValue("")) == optional.ofNonZeroValue(old2.?external.orValue(""))
                  && optional.ofNonZeroValue(item2.?kind.orValue("")) == optional.ofNonZeroValue(old2.?kind.orValue(""))
                )
              ),
              "spec.routingPolicy.geo[" + string(i) + "].rrdatasRefs[" + string(j) + "].kind: Unsupported value: supported values: \"ComputeAddress\" [record-data-reference]"
            ).join("\n")
          ).join("\n").split("\n").filter(line, line != "")
          + variables.wrrItems.transformList(i, item,
            (item.?rrdatasRefs.orValue(dyn(null)) != null ? item.rrdatasRefs : []).transformList(j, item2,
              (item2.?name.orValue(dyn(null)) == null || item2.name == "")
              && (item2.?external.orValue(dyn(null)) == null || item2.external == "")
              && !variables.oldWrrItems.exists(old,
                (old.?rrdatasRefs.orValue(dyn(null)) != null ? old.rrdatasRefs : []).exists(old2,
                  optional.ofNonZeroValue(item2.?name.orValue("")) == optional.ofNonZeroValue(old2.?name.orValue(""))
                  && optional.ofNonZeroValue(item2[?"namespace"].orValue(""))
                  == optional.ofNonZeroValue(old2[?"namespace"].orValue(""))
                  && optional.ofNonZeroValue(item2.?external.orValue("")) == optional.ofNonZeroValue(old2.?external.orValue(""))
                  && optional.ofNonZeroValue(item2.?kind.orValue("")) == optional.ofNonZeroValue(old2.?kind.orValue(""))
                  && (old2.?name.orValue(dyn(null)) == null || old2.name == "")
                  && (old2.?external.orValue(dyn(null)) == null || old2.external == "")
                )
              ),
              "spec.routingPolicy.wrr[" + string(i) + "].rrdatasRefs[" + string(j) + "]: Required value: set name or external [record-data-reference]"
            ).join("\n")
          ).join("\n").split("\n").filter(line, line != "")
          + variables.wrrItems.transformList(i, item,
            (item.?rrdatasRefs.orValue(dyn(null)) != null ? item.rrdatasRefs : []).transformList(j, item2,
              (
                (item2.?name.orValue(dyn(null)) != null && item2.name != "")
                || (item2[?"namespace"].orValue(dyn(null)) != null && item2["namespace"] != "")
              )
              && item2.?external.orValue(dyn(null)) != null
              && item2.external != ""
              && !variables.oldWrrItems.exists(old,
                (old.?rrdatasRefs.orValue(dyn(null)) != null ? old.rrdatasRefs : []).exists(old2,
                  optional.ofNonZeroValue(item2.?name.orValue("")) == optional.ofNonZeroValue(old2.?name.orValue(""))
                  && optional.ofNonZeroValue(item2[?"namespace"].orValue(""))
                  == optional.ofNonZeroValue(old2[?"namespace"].orValue(""))
                  && optional.ofNonZeroValue(item2.?external.orValue("")) == optional.ofNonZeroValue(old2.?external.orValue(""))
                  && optional.ofNonZeroValue(item2.?kind.orValue("")) == optional.ofNonZeroValue(old2.?kind.orValue(""))
                )
              ),
              "spec.routingPolicy.wrr[" + string(i) + "].rrdatasRefs[" + string(j) + "].external: Forbidden: may not stand beside name or namespace; use one or the other [record-data-reference]"
            ).join("\n")
          ).join("\n").split("\n").filter(line, line != "")
          + variables.wrrItems.transformList(i, item,
            (item.?rrdatasRefs.orValue(dyn(null)) != null ? item.rrdatasRefs : []).transformList(j, item2,
              item2.?kind.orValue(dyn(null)) != null
              && item2.kind != ""
              && !(item2.kind in ["ComputeAddress"])
              && !variables.oldWrrItems.exists(old,
                (old.?rrdatasRefs.orValue(dyn(null)) != null ? old.rrdatasRefs : []).exists(old2,
                  optional.ofNonZeroValue(item2.?name.orValue("")) == optional.ofNonZeroValue(old2.?name.orValue(""))
                  && optional.ofNonZeroValue(item2[?"namespace"].orValue(""))
                  == optional.ofNonZeroValue(old2[?"namespace"].orValue(""))
                  && optional.ofNonZeroValue(item2.?external.orValue("")) == optional.ofNonZeroValue(old2.?external.orValue(""))
                  && optional.ofNonZeroValue(item2.?kind.orValue("")) == optional.ofNonZeroValue(old2.?kind.orValue(""))
                )
              ),
              "spec.routingPolicy.wrr[" + string(i) + "].rrdatasRefs[" + string(j) + "].kind: Unsupported value: supported values: \"ComputeAddress\" [record-data-reference]"
            ).join("\n")
          ).join("\n").split("\n").filter(line, line != "")
          + variables.backupGeoItems.transformList(i, item,
            (item.?rrdatasRefs.orValue(dyn(null)) != null ? item.rrdatasRefs : []).transformList(j, item2,
              (item2.?name.orValue(dyn(null)) == null || item2.name == "")
              && (item2.?external.orValue(dyn(null)) == null || item2.external == "")
              && !variables.oldBackupGeoItems.exists(old,
                (old.?rrdatasRefs.orValue(dyn(null)) != null ? old.rrdatasRefs : []).exists(old2,
                  optional.ofNonZeroValue(item2.?name.orValue("")) == optional.ofNonZeroValue(old2.?name.orValue(""))
                  && optional.ofNonZeroValue(item2[?"namespace"].orValue(""))
                  == optional.ofNonZeroValue(old2[?"namespace"].orValue(""))
                  && optional.ofNonZeroValue(item2.?external.orValue("")) == optional.ofNonZeroValue(old2.?external.orValue(""))
                  && optional.ofNonZeroValue(item2.?kind.orValue("")) == optional.ofNonZeroValue(old2.?kind.orValue(""))
                  && (old2.?name.orValue(dyn(null)) == null || old2.name == "")
                  && (old2.?external.orValue(dyn(null)) == null || old2.external == "")
                )
              ),
              "spec.routingPolicy.primaryBackup.backupGeo[" + string(i) + "].rrdatasRefs[" + string(j) + "]: Required value: set name or external [record-data-reference]"
            ).join("\n")
          ).join("\n").split("\n").filter(line, line != "")
          + variables.backupGeoItems.transformList(i, item,
            (item.?rrdatasRefs.orValue(dyn(null)) != null ? item.rrdatasRefs : []).transformList(j, item2,
              (
                (item2.?name.orValue(dyn(null)) != null && item2.name != "")
                || (item2[?"namespace"].orValue(dyn(null)) != null && item2["namespace"] != "")
              )
              && item2.?external.orValue(dyn(null)) != null
              && item2.external != ""
              && !variables.oldBackupGeoItems.exists(old,
                (old.?rrdatasRefs.orValue(dyn(null)) != null ? old.rrdatasRefs : []).exists(old2,
                  optional.ofNonZeroValue(item2.?name.orValue("")) == optional.ofNonZeroValue(old2.?name.orValue(""))
                  && optional.ofNonZeroValue(item2[?"namespace"].orValue(""))
                  == optional.ofNonZeroValue(old2[?"namespace"].orValue(""))
                  && optional.ofNonZeroValue(item2.?external.orValue("")) == optional.ofNonZeroValue(old2.?external.orValue(""))
                  && optional.ofNonZeroValue(item2.?kind.orValue("")) == optional.ofNonZeroValue(old2.?kind.orValue(""))
                )
              ),
              "spec.routingPolicy.primaryBackup.backupGeo[" + string(i) + "].rrdatasRefs[" + string(j) + "].external: Forbidden: may not stand beside name or namespace; use one or the other [record-data-reference]"
            ).join("\n")
          ).join("\n").split("\n").filter(line, line != "")
          + variables.backupGeoItems.transformList(i, item,
            (item.?rrdatasRefs.orValue(dyn(null)) != null ? item.rrdatasRefs : []).transformList(j, item2,
              item2.?kind.orValue(dyn(null)) != null
              && item2.kind != ""
              && !(item2.kind in ["ComputeAddress"])
              && !variables.oldBackupGeoItems.exists(old,
                (old.?rrdatasRefs.orValue(dyn(null)) != null ? old.rrdatasRefs : []).exists(old2,
                  optional.ofNonZeroValue(item2.?name.orValue("")) == optional.ofNonZeroValue(old2.?name.orValue(""))
                  && optional.ofNonZeroValue(item2[?"namespace"].orValue(""))
                  == optional.ofNonZeroValue(old2[?"namespace"].orValue(""))
                  && optional.ofNonZeroValue(item2.?external.orValue("")) == optional.ofNonZeroValue(old2.?external.orValue(""))
                  && optional.ofNonZeroValue(item2.?kind.orValue("")) == optional.ofNonZeroValue(old2.?kind.orValue(""))
                )
              ),
              "spec.routingPolicy.primaryBackup.backupGeo[" + string(i) + "].rrdatasRefs[" + string(j) + "].kind: Unsupported value: supported values: \"ComputeAddress\" [record-data-reference]"
            ).join("\n")
          ).join("\n").split("\n").filter(line, line != "")
    - name: violations
      expression: variables.rule_record_data_exactly_one + variables.rule_record_data_reference
    - name: violationSizes
      expression: variables.violations.transformList(i, line, i < 150, size(bytes(line)) + 2)
    - name: listedViolations
      expression: |-
        variables.violationSizes.transformList(i, _,
          variables.violationSizes.transformList(j, length, j <= i, length).sum() <= 5080,
          variables.violations[i]
        )
  validations:
    - expression: size(variables.violations) == 0
      messageExpression: |-
        variables.listedViolations.join("; ") + (
          size(variables.listedViolations) < size(variables.violations)
          ? "; and " + string(size(variables.violations) - size(variables.listedViolations)) + " more"
          : ""
        )
      reason: Invalid
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicyBinding
metadata:
  name: dnsrecordsets.dns.cnrm.cloud.google.com.fieldgate
  labels:
    app.kubernetes.io/name: fieldgate
    app.kubernetes.io/component: policy
spec:
  policyName: dnsrecordsets.dns.cnrm.cloud.google.com.fieldgate
  validationActions:
    - Deny
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicy
metadata:
  name: dnsrecordsets.dns.cnrm.cloud.google.com.fieldgate-warn
  labels:
    app.kubernetes.io/name: fieldgate
    app.kubernetes.io/component: policy
spec:
  failurePolicy: Ignore
  matchConstraints:
    matchPolicy: Equivalent
    resourceRules:
      - apiGroups:
          - dns.cnrm.cloud.google.com
        apiVersions:
          - v1beta1
        resources:
          - dnsrecordsets
        operations:
          - CREATE
          - UPDATE
        scope: Namespaced
  variables:
    - name: rrdatasRefs
      expression: object.?spec.?rrdatasRefs.orValue(dyn(null))
    - name: oldRrdatasRefs
      expression: oldObject.?spec.?rrdatasRefs.orValue(dyn(null))
    - name: untouchedRrdatasRefs
      expression: variables.rrdatasRefs == variables.oldRrdatasRefs
    - name: geo
      expression: object.?spec.?routingPolicy.?geo.orValue(dyn(null))
    - name: oldGeo
      expression: oldObject.?spec.?routingPolicy.?geo.orValue(dyn(null))
    - name: untouchedGeo
      expression: variables.geo == variables.oldGeo
    - name: wrr
      expression: object.?spec.?routingPolicy.?wrr.orValue(dyn(null))
    - name: oldWrr
      expression: oldObject.?spec.?routingPolicy.?wrr.orValue(dyn(null))
    - name: untouchedWrr
      expression: variables.wrr == variables.oldWrr
    - name: backupGeo
      expression: object.?spec.?routingPolicy.?primaryBackup.?backupGeo.orValue(dyn(null))
    - name: oldBackupGeo
      expression: oldObject.?spec.?routingPolicy.?primaryBackup.?backupGeo.orValue(dyn(null))
    - name: untouchedBackupGeo
      expression: variables.backupGeo == variables.oldBackupGeo
    - name: rrdatasRefsItems
      expression: "variables.rrdatasRefs != null ? variables.rrdatasRefs : []"
    - name: geoItems
      expression: "variables.geo != null ? variables.geo : []"
    - name: wrrItems
      expression: "variables.wrr != null ? variables.wrr : []"
    - name: backupGeoItems
      expression: "variables.backupGeo != null ? variables.backupGeo : []"
    - name: rule_record_data_reference_kind
      expression: |-
        oldObject != null
        && variables.untouchedRrdatasRefs
        && variables.untouchedGeo
        && variables.untouchedWrr
        && variables.untouchedBackupGeo
        ? []
        : variables.rrdatasRefsItems.transformList(i, item,
            item.?name.orValue(dyn(null)) != null
            && item.name != ""
            && (item.?kind.orValue(dyn(null)) == null || item.kind == ""),
            "spec.rrdatasRefs[" + string(i) + "].kind: should be \"ComputeAddress\" beside name; older CRDs require it [record-data-reference-kind]"
          )
          + variables.rrdatasRefsItems.transformList(i, item,
            item.?external.orValue(dyn(null)) != null
            && item.external != ""
            && item.?kind.orValue(dyn(null)) != null
            && item.kind != "",
            "spec.rrdatasRefs[" + string(i) + "].kind: should be left out beside external; older CRDs refuse it [record-data-reference-kind]"
          )
          + variables.geoItems.transformList(i, item,
            (item.?rrdatasRefs.orValue(dyn(null)) != null ? item.rrdatasRefs : []).transformList(j, item2,
              item2.?name.orValue(dyn(null)) != null
              && item2.name != ""
              && (item2.?kind.orValue(dyn(null)) == null || item2.kind == ""),
              "spec.routingPolicy.geo[" + string(i) + "].rrdatasRefs[" + string(j) + "].kind: should be \"ComputeAddress\" beside name; older CRDs require it [record-data-reference-kind]"
            ).join("\n")
          ).join("\n").split("\n").filter(line, line != "")
          + variables.geoItems.transformList(i, item,
            (item.?rrdatasRefs.orValue(dyn(null)) != null ? item.rrdatasRefs : []).transformList(j, item2,
              item2.?external.orValue(dyn(null)) != null
              && item2.external != ""
              && item2.?kind.orValue(dyn(null)) != null
              && item2.kind != "",
              "spec.routingPolicy.geo[" + string(i) + "].rrdatasRefs[" + string(j) + "].kind: should be left out beside external; older CRDs refuse it [record-data-reference-kind]"
            ).join("\n")
          ).join("\n").split("\n").filter(line, line != "")
          + variables.wrrItems.transformList(i, item,
            (item.?rrdatasRefs.orValue(dyn(null)) != null ? item.rrdatasRefs : []).transformList(j, item2,
              item2.?name.orValue(dyn(null)) != null
              && item2.name != ""
              && (item2.?kind.orValue(dyn(null)) == null || item2.kind == ""),
              "spec.routingPolicy.wrr[" + string(i) + "].rrdatasRefs[" + string(j) + "].kind: should be \"ComputeAddress\" beside name; older CRDs require it [record-data-reference-kind]"
            ).join("\n")
          ).join("\n").split("\n").filter(line, line != "")
          + variables.wrrItems.transformList(i, item,
            (item.?rrdatasRefs.orValue(dyn(null)) != null ? item.rrdatasRefs : []).transformList(j, item2,
              item2.?external.orValue(dyn(null)) != null
              && item2.external != ""
              && item2.?kind.orValue(dyn(null)) != null
              && item2.kind != "",
              "spec.routingPolicy.wrr[" + string(i) + "].rrdatasRefs[" + string(j) + "].kind: should be left out beside external; older CRDs refuse it [record-data-reference-kind]"
            ).join("\n")
          ).join("\n").split("\n").filter(line, line != "")
          + variables.backupGeoItems.transformList(i, item,
            (item.?rrdatasRefs.orValue(dyn(null)) != null ? item.rrdatasRefs : []).transformList(j, item2,
              item2.?name.orValue(dyn(null)) != null
              && item2.name != ""
              && (item2.?kind.orValue(dyn(null)) == null || item2.kind == ""),
              "spec.routingPolicy.primaryBackup.backupGeo[" + string(i) + "].rrdatasRefs[" + string(j) + "].kind: should be \"ComputeAddress\" beside name; older CRDs require it [record-data-reference-kind]"
            ).join("\n")
          ).join("\n").split("\n").filter(line, line != "")
          + variables.backupGeoItems.transformList(i, item,
            (item.?rrdatasRefs.orValue(dyn(null)) != null ? item.rrdatasRefs : []).transformList(j, item2,
              item2.?external.orValue(dyn(null)) != null
              && item2.external != ""
              && item2.?kind.orValue(dyn(null)) != null
              && item2.kind != "",
              "spec.routingPolicy.primaryBackup.backupGeo[" + string(i) + "].rrdatasRefs[" + string(j) + "].kind: should be left out beside external; older CRDs refuse it [record-data-reference-kind]"
            ).join("\n")
          ).join("\n").split("\n").filter(line, line != "")
    - name: rrdatas
      expression: object.?spec.?rrdatas.orValue(dyn(null))
    - name: oldRrdatas
      expression: oldObject.?spec.?rrdatas.orValue(dyn(null))
    - name: untouchedRrdatas
      expression: variables.rrdatas == variables.oldRrdatas
    - name: rule_record_data_legacy
      expression: |-
        oldObject != null && variables.untouchedRrdatas
        ? []
        : variables.rrdatas != null && size(variables.rrdatas) != 0
          ? ["spec.rrdatas: is deprecated; write rrdatasRefs: [{external: \"VALUE\"}] [record-data-legacy]"]
          : []
    - name: violations
      expression: variables.rule_record_data_reference_kind + variables.rule_record_data_legacy
    - name: violationSizes
      expression: variables.violations.transformList(i, line, i < 150, size(bytes(line)) + 2)
    - name: listedViolations
      expression: |-
        variables.violationSizes.transformList(i, _,
          variables.violationSizes.transformList(j, length, j <= i, length).sum() <= 3500,
          variables.violations[i]
        )
  validations:
    - expression: size(variables.violations) == 0
      messageExpression: |-
        variables.listedViolations.join("; ") + (
          size(variables.listedViolations) < size(variables.violations)
          ? "; and " + string(size(variables.violations) - size(variables.listedViolations)) + " more"
          : ""
        )
      reason: Invalid
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicyBinding
metadata:
  name: dnsrecordsets.dns.cnrm.cloud.google.com.fieldgate-warn
  labels:
    app.kubernetes.io/name: fieldgate
    app.kubernetes.io/component: policy
spec:
  policyName: dnsrecordsets.dns.cnrm.cloud.google.com.fieldgate-warn
  validationActions:
    - Warn
