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
    - name: hasVpcNetworkConfigurationAnnotation
      expression: object.?metadata.?annotations[?"netoperator.vmware.com/vpc-network-configuration"].orValue(dyn(null)) != null
    - name: vpcNetworkConfigurationAnnotation
      expression: |-
        optional.ofNonZeroValue(
          object.?metadata.?annotations[?"netoperator.vmware.com/vpc-network-configuration"].orValue("")
        ).orValue("")
    - name: oldHasVpcNetworkConfigurationAnnotation
      expression: oldObject.?metadata.?annotations[?"netoperator.vmware.com/vpc-network-configuration"].orValue(dyn(null)) != null
    - name: oldVpcNetworkConfigurationAnnotation
      expression: |-
        optional.ofNonZeroValue(
          oldObject.?metadata.?annotations[?"netoperator.vmware.com/vpc-network-configuration"].orValue("")
        ).orValue("")
    - name: rule_adoption_name
      expression: |-
        oldObject != null
        && object.?metadata.?annotations[?"netoperator.vmware.com/vpc-network-configuration"]
          == oldObject.?metadata.?annotations[?"netoperator.vmware.com/vpc-network-configuration"]
        ? []
        : (
          variables.hasVpcNetworkConfigurationAnnotation
          && (
            !(size(variables.vpcNetworkConfigurationAnnotation) <= 253)
            || !variables.vpcNetworkConfigurationAnnotation.matches("^[a-z0-9]([-a-z0-9]*[a-z0-9])?([.][a-z0-9]([-a-z0-9]*[a-z0-9])?)*$")
          )
          && !(
            oldObject != null
            && (variables.hasVpcNetworkConfigurationAnnotation) == (variables.oldHasVpcNetworkConfigurationAnnotation)
            && variables.vpcNetworkConfigurationAnnotation == variables.oldVpcNetworkConfigurationAnnotation
          )
          ? ["metadata.annotations[netoperator.vmware.com/vpc-network-configuration]: Invalid value: must be a DNS-1123 subdomain: at most 253 of a-z, 0-9, '-' and '.', each part starting and ending with a letter or digit [adoption-name]"]
          : []
        )
    - name: type
      expression: optional.ofNonZeroValue(object.?spec.?type.orValue("")).orValue("")
    - name: oldType
      expression: optional.ofNonZeroValue(oldObject.?spec.?type.orValue("")).orValue("")
    - name: rule_adoption_provider
      expression: |-
        oldObject != null
        && object.?metadata.?annotations[?"netoperator.vmware.com/vpc-network-configuration"]
          == oldObject.?metadata.?annotations[?"netoperator.vmware.com/vpc-network-configuration"]
        && object.?spec.?type == oldObject.?spec.?type
        ? []
        : (
          variables.hasVpcNetworkConfigurationAnnotation
          && !(variables.type in ["", "vpc"])
          && !(
            oldObject != null
            && (variables.hasVpcNetworkConfigurationAnnotation) == (variables.oldHasVpcNetworkConfigurationAnnotation)
            && variables.vpcNetworkConfigurationAnnotation == variables.oldVpcNetworkConfigurationAnnotation
            && variables.type == variables.oldType
          )
          ? ["metadata.annotations[netoperator.vmware.com/vpc-network-configuration]: Forbidden: may be set only when spec.type is \"vpc\" [adoption-provider]"]
          : []
        )
    - name: rule_adoption_immutable
      expression: |-
        oldObject == null
        || (
          object.?metadata.?annotations[?"netoperator.vmware.com/vpc-network-configuration"]
            == oldObject.?metadata.?annotations[?"netoperator.vmware.com/vpc-network-configuration"]
          && object.?spec.?type == oldObject.?spec.?type
        )
        ? []
        : (
          variables.vpcNetworkConfigurationAnnotation != variables.oldVpcNetworkConfigurationAnnotation
          && size(variables.oldVpcNetworkConfigurationAnnotation) <= 253
          && variables.oldVpcNetworkConfigurationAnnotation.matches("^[a-z0-9]([-a-z0-9]*[a-z0-9])?([.][a-z0-9]([-a-z0-9]*[a-z0-9])?)*$")
          && variables.oldType in ["", "vpc"]
          ? ["metadata.annotations[netoperator.vmware.com/vpc-network-configuration]: Forbidden: cannot be changed or removed once the configuration is adopted; put back the stored value [adoption-immutable]"]
          : []
        )
    - name: oldPrivateCIDRsItems
      expression: |-
        optional.ofNonZeroValue(
          oldObject.?spec.?vpcConfig.?autoCreateConfig.?privateCIDRs.orValue([])
        ).orValue([]).map(one, one == null ? dyn("") : one)
    - name: privateCIDRsItems
      expression: |-
        optional.ofNonZeroValue(
          object.?spec.?vpcConfig.?autoCreateConfig.?privateCIDRs.orValue([])
        ).orValue([]).map(one, one == null ? dyn("") : one)
    - name: oldNamespaceCIDRsItems
      expression: |-
        optional.ofNonZeroValue(
          oldObject.?spec.?nsxTier1Config.?namespaceCIDRs.orValue([])
        ).orValue([]).map(one, one == null ? dyn("") : one)
    - name: namespaceCIDRsItems
      expression: |-
        optional.ofNonZeroValue(
          object.?spec.?nsxTier1Config.?namespaceCIDRs.orValue([])
        ).orValue([]).map(one, one == null ? dyn("") : one)
    - name: oldIngressCIDRsItems
      expression: |-
        optional.ofNonZeroValue(
          oldObject.?spec.?nsxTier1Config.?ingressCIDRs.orValue([])
        ).orValue([]).map(one, one == null ? dyn("") : one)
    - name: ingressCIDRsItems
      expression: |-
        optional.ofNonZeroValue(
          object.?spec.?nsxTier1Config.?ingressCIDRs.orValue([])
        ).orValue([]).map(one, one == null ? dyn("") : one)
    - name: oldEgressCIDRsItems
      expression: |-
        optional.ofNonZeroValue(
          oldObject.?spec.?nsxTier1Config.?egressCIDRs.orValue([])
        ).orValue([]).map(one, one == null ? dyn("") : one)
    - name: egressCIDRsItems
      expression: |-
        optional.ofNonZeroValue(
          object.?spec.?nsxTier1Config.?egressCIDRs.orValue([])
        ).orValue([]).map(one, one == null ? dyn("") : one)
    - name: rule_network_cidr
      expression: |-
        oldObject != null
        && object.?spec.?vpcConfig.?autoCreateConfig.?privateCIDRs == oldObject.?spec.?vpcConfig.?autoCreateConfig.?privateCIDRs
        && object.?spec.?nsxTier1Config.?namespaceCIDRs == oldObject.?spec.?nsxTier1Config.?namespaceCIDRs
        && object.?spec.?nsxTier1Config.?ingressCIDRs == oldObject.?spec.?nsxTier1Config.?ingressCIDRs
        && object.?spec.?nsxTier1Config.?egressCIDRs == oldObject.?spec.?nsxTier1Config.?egressCIDRs
        ? []
        : (
          variables.privateCIDRsItems.transformList(i, item,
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
        )
    - name: rule_network_overlap
      expression: |-
        oldObject != null
        && object.?spec.?nsxTier1Config.?ingressCIDRs == oldObject.?spec.?nsxTier1Config.?ingressCIDRs
        && object.?spec.?nsxTier1Config.?namespaceCIDRs == oldObject.?spec.?nsxTier1Config.?namespaceCIDRs
        && object.?spec.?nsxTier1Config.?egressCIDRs == oldObject.?spec.?nsxTier1Config.?egressCIDRs
        ? []
        : (
          variables.ingressCIDRsItems.transformList(i, range,
            isCIDR(range)
            && variables.namespaceCIDRsItems.exists(other,
              isCIDR(other)
              && (cidr(other).containsIP(cidr(range).ip()) || cidr(range).containsIP(cidr(other).ip()))
              && (!(range in variables.oldIngressCIDRsItems) || !(other in variables.oldNamespaceCIDRsItems))
            ),
            "spec.nsxTier1Config.ingressCIDRs[" + string(i) + "]: Invalid value: must not overlap an entry of spec.nsxTier1Config.namespaceCIDRs [network-overlap]"
          )
          + variables.egressCIDRsItems.transformList(i, range,
            isCIDR(range)
            && (
              variables.namespaceCIDRsItems.exists(other,
                isCIDR(other)
                && (cidr(other).containsIP(cidr(range).ip()) || cidr(range).containsIP(cidr(other).ip()))
                && (!(range in variables.oldEgressCIDRsItems) || !(other in variables.oldNamespaceCIDRsItems))
              )
              || variables.ingressCIDRsItems.exists(other,
                isCIDR(other)
                && (cidr(other).containsIP(cidr(range).ip()) || cidr(range).containsIP(cidr(other).ip()))
                && (!(range in variables.oldEgressCIDRsItems) || !(other in variables.oldIngressCIDRsItems))
              )
            ),
            "spec.nsxTier1Config.egressCIDRs[" + string(i) + "]: Invalid value: must not overlap an entry of spec.nsxTier1Config.namespaceCIDRs or spec.nsxTier1Config.ingressCIDRs [network-overlap]"
          )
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
        variables.listedViolations.join("; ")
        + (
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
    - name: hasVpcNetworkConfigurationAnnotation
      expression: object.?metadata.?annotations[?"netoperator.vmware.com/vpc-network-configuration"].orValue(dyn(null)) != null
    - name: oldHasVpcNetworkConfigurationAnnotation
      expression: oldObject.?metadata.?annotations[?"netoperator.vmware.com/vpc-network-configuration"].orValue(dyn(null)) != null
    - name: rule_adoption_late
      expression: |-
        oldObject == null
        || object.?metadata.?annotations[?"netoperator.vmware.com/vpc-network-configuration"]
          == oldObject.?metadata.?annotations[?"netoperator.vmware.com/vpc-network-configuration"]
        ? []
        : (
          variables.hasVpcNetworkConfigurationAnnotation && !variables.oldHasVpcNetworkConfigurationAnnotation
          ? ["metadata.annotations[netoperator.vmware.com/vpc-network-configuration]: was added by an update; the controller may have created its own VPCNetworkConfiguration already [adoption-late]"]
          : []
        )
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
        variables.listedViolations.join("; ")
        + (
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
    - name: oldLoadBalancerSourceRangesItems
      expression: |-
        optional.ofNonZeroValue(
          oldObject.?spec.?networkProfile.?loadBalancerSourceRanges.orValue([])
        ).orValue([]).map(one, one == null ? dyn("") : one)
    - name: loadBalancerSourceRangesItems
      expression: |-
        optional.ofNonZeroValue(
          object.?spec.?networkProfile.?loadBalancerSourceRanges.orValue([])
        ).orValue([]).map(one, one == null ? dyn("") : one)
    - name: rule_source_range_cidr
      expression: |-
        oldObject != null
        && object.?spec.?networkProfile.?loadBalancerSourceRanges == oldObject.?spec.?networkProfile.?loadBalancerSourceRanges
        ? []
        : (
          variables.loadBalancerSourceRangesItems.transformList(i, item,
            !isCIDR(item) && !(item in variables.oldLoadBalancerSourceRangesItems),
            "spec.networkProfile.loadBalancerSourceRanges[" + string(i) + "]: Invalid value: must be a CIDR, such as 10.0.0.0/8 or 2001:db8::/32, with no leading zeros [source-range-cidr]"
          )
        )
    - name: serviceType
      expression: optional.ofNonZeroValue(object.?spec.?controlPlane.?service.?serviceType.orValue("")).orValue("")
    - name: oldServiceType
      expression: optional.ofNonZeroValue(oldObject.?spec.?controlPlane.?service.?serviceType.orValue("")).orValue("")
    - name: sameLoadBalancerSourceRanges
      expression: |-
        size(variables.loadBalancerSourceRangesItems) == size(variables.oldLoadBalancerSourceRangesItems)
        && variables.loadBalancerSourceRangesItems.all(a,
          [
            [
              dyn(variables.loadBalancerSourceRangesItems),
              dyn(variables.oldLoadBalancerSourceRangesItems)
            ].map(side, size(side.filter(b, a == b)))
          ].all(count, count[0] == count[1])
        )
    - name: rule_source_range_service_type
      expression: |-
        oldObject != null
        && object.?spec.?networkProfile.?loadBalancerSourceRanges == oldObject.?spec.?networkProfile.?loadBalancerSourceRanges
        && object.?spec.?controlPlane.?service.?serviceType == oldObject.?spec.?controlPlane.?service.?serviceType
        ? []
        : (
          size(variables.loadBalancerSourceRangesItems) != 0
          && variables.serviceType != "LoadBalancer"
          && !(
            oldObject != null
            && size(variables.oldLoadBalancerSourceRangesItems) != 0
            && variables.oldServiceType != "LoadBalancer"
            && variables.sameLoadBalancerSourceRanges
            && variables.serviceType == variables.oldServiceType
          )
          ? ["spec.networkProfile.loadBalancerSourceRanges: Forbidden: may be set only when spec.controlPlane.service.serviceType is \"LoadBalancer\" [source-range-service-type]"]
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
        variables.listedViolations.join("; ")
        + (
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
    namespaceSelector:
      matchExpressions:
        - key: kubernetes.io/metadata.name
          operator: NotIn
          values:
            - kube-system
  matchConditions:
    - name: rules-apply
      expression: size(object.?spec.?loadBalancerSourceRanges.orValue([])) > 0 || object.?metadata.?annotations[?"service.beta.kubernetes.io/load-balancer-source-ranges"].hasValue()
  variables:
    - name: oldLoadBalancerSourceRanges
      expression: |-
        optional.ofNonZeroValue(
          oldObject.?spec.?loadBalancerSourceRanges.orValue([])
        ).orValue([]).map(one, one == null ? dyn("") : one)
    - name: oldTrimmedRanges
      expression: variables.oldLoadBalancerSourceRanges.map(range, range.trim())
    - name: loadBalancerSourceRanges
      expression: |-
        optional.ofNonZeroValue(
          object.?spec.?loadBalancerSourceRanges.orValue([])
        ).orValue([]).map(one, one == null ? dyn("") : one)
    - name: trimmedRanges
      expression: variables.loadBalancerSourceRanges.map(range, range.trim())
    - name: oldLoadBalancerSourceRangesAnnotation
      expression: |-
        optional.ofNonZeroValue(
          oldObject.?metadata.?annotations[?"service.beta.kubernetes.io/load-balancer-source-ranges"].orValue("")
        ).orValue("")
    - name: oldAnnotationRanges
      expression: |-
        (size(variables.oldLoadBalancerSourceRanges) != 0) || variables.oldLoadBalancerSourceRangesAnnotation.trim() == ""
        ? []
        : variables.oldLoadBalancerSourceRangesAnnotation.split(",").map(range, range.trim())
    - name: loadBalancerSourceRangesAnnotation
      expression: |-
        optional.ofNonZeroValue(
          object.?metadata.?annotations[?"service.beta.kubernetes.io/load-balancer-source-ranges"].orValue("")
        ).orValue("")
    - name: annotationRanges
      expression: |-
        (size(variables.loadBalancerSourceRanges) != 0) || variables.loadBalancerSourceRangesAnnotation.trim() == ""
        ? []
        : variables.loadBalancerSourceRangesAnnotation.split(",").map(range, range.trim())
    - name: rule_source_range_cidr
      expression: |-
        oldObject != null
        && object.?spec.?loadBalancerSourceRanges == oldObject.?spec.?loadBalancerSourceRanges
        && object.?metadata.?annotations[?"service.beta.kubernetes.io/load-balancer-source-ranges"]
          == oldObject.?metadata.?annotations[?"service.beta.kubernetes.io/load-balancer-source-ranges"]
        ? []
        : (
          variables.trimmedRanges.transformList(i, range,
            !isCIDR(range) && !(range in variables.oldTrimmedRanges),
            "spec.loadBalancerSourceRanges[" + string(i) + "]: Invalid value: must be a CIDR, such as 10.0.0.0/8 or 2001:db8::/32, with no leading zeros [source-range-cidr]"
          )
          + variables.annotationRanges.transformList(i, range,
            !isCIDR(range) && !(range in variables.oldAnnotationRanges),
            "metadata.annotations[service.beta.kubernetes.io/load-balancer-source-ranges]: Invalid value: must be a CIDR, such as 10.0.0.0/8 or 2001:db8::/32, with no leading zeros [source-range-cidr]"
          )
        )
    - name: type
      expression: optional.ofNonZeroValue(object.?spec.?type.orValue("")).orValue("")
    - name: oldType
      expression: optional.ofNonZeroValue(oldObject.?spec.?type.orValue("")).orValue("")
    - name: sameLoadBalancerSourceRanges
      expression: |-
        size(variables.loadBalancerSourceRanges) == size(variables.oldLoadBalancerSourceRanges)
        && variables.loadBalancerSourceRanges.all(a,
          [
            [
              dyn(variables.loadBalancerSourceRanges),
              dyn(variables.oldLoadBalancerSourceRanges)
            ].map(side, size(side.filter(b, a == b)))
          ].all(count, count[0] == count[1])
        )
    - name: rule_source_range_service_type
      expression: |-
        oldObject != null
        && object.?spec.?loadBalancerSourceRanges == oldObject.?spec.?loadBalancerSourceRanges
        && object.?spec.?type == oldObject.?spec.?type
        && object.?metadata.?annotations[?"service.beta.kubernetes.io/load-balancer-source-ranges"]
          == oldObject.?metadata.?annotations[?"service.beta.kubernetes.io/load-balancer-source-ranges"]
        ? []
        : (
          (
            size(variables.loadBalancerSourceRanges) != 0
            && variables.type != "LoadBalancer"
            && !(
              oldObject != null
              && size(variables.oldLoadBalancerSourceRanges) != 0
              && variables.oldType != "LoadBalancer"
              && variables.sameLoadBalancerSourceRanges
              && variables.type == variables.oldType
            )
            ? ["spec.loadBalancerSourceRanges: Forbidden: may be set only when spec.type is \"LoadBalancer\" [source-range-service-type]"]
            : []
          )
          + (
            size(variables.annotationRanges) > 0
            && variables.type != "LoadBalancer"
            && (
              variables.type != variables.oldType
              || size(variables.annotationRanges) != size(variables.oldAnnotationRanges)
              || !variables.annotationRanges.all(a,
                size(variables.annotationRanges.filter(b, a == b)) == size(variables.oldAnnotationRanges.filter(b, a == b))
              )
            )
            ? ["metadata.annotations[service.beta.kubernetes.io/load-balancer-source-ranges]: Forbidden: may be set only when spec.type is \"LoadBalancer\" [source-range-service-type]"]
            : []
          )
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
        variables.listedViolations.join("; ")
        + (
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
    namespaceSelector:
      matchExpressions:
        - key: kubernetes.io/metadata.name
          operator: NotIn
          values:
            - kube-system
  matchConditions:
    - name: rules-apply
      expression: size(object.?spec.?loadBalancerSourceRanges.orValue([])) > 0 || object.?metadata.?annotations[?"service.beta.kubernetes.io/load-balancer-source-ranges"].hasValue()
  variables:
    - name: loadBalancerSourceRanges
      expression: |-
        optional.ofNonZeroValue(
          object.?spec.?loadBalancerSourceRanges.orValue([])
        ).orValue([]).map(one, one == null ? dyn("") : one)
    - name: loadBalancerSourceRangesAnnotation
      expression: |-
        optional.ofNonZeroValue(
          object.?metadata.?annotations[?"service.beta.kubernetes.io/load-balancer-source-ranges"].orValue("")
        ).orValue("")
    - name: rule_source_range_annotation_ignored
      expression: |-
        oldObject != null
        && object.?spec.?loadBalancerSourceRanges == oldObject.?spec.?loadBalancerSourceRanges
        && object.?metadata.?annotations[?"service.beta.kubernetes.io/load-balancer-source-ranges"]
          == oldObject.?metadata.?annotations[?"service.beta.kubernetes.io/load-balancer-source-ranges"]
        ? []
        : (
          size(variables.loadBalancerSourceRanges) != 0 && variables.loadBalancerSourceRangesAnnotation.trim() != ""
          ? ["metadata.annotations[service.beta.kubernetes.io/load-balancer-source-ranges]: is ignored while spec.loadBalancerSourceRanges is set [source-range-annotation-ignored]"]
          : []
        )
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
        variables.listedViolations.join("; ")
        + (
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
      expression: optional.ofNonZeroValue(object.?spec.?failureDomains.orValue([])).orValue([])
    - name: oldFailureDomains
      expression: optional.ofNonZeroValue(oldObject.?spec.?failureDomains.orValue([])).orValue([])
    - name: sameFailureDomains
      expression: |-
        size(variables.failureDomains) == size(variables.oldFailureDomains)
        && variables.failureDomains.all(a,
          [
            [
              dyn(variables.failureDomains),
              dyn(variables.oldFailureDomains)
            ].map(side,
              size(
                side.filter(b,
                  optional.ofNonZeroValue(a.?name.orValue("")).orValue("")
                    == optional.ofNonZeroValue(b.?name.orValue("")).orValue("")
                  && optional.ofNonZeroValue(a.?account.orValue("")).orValue("")
                    == optional.ofNonZeroValue(b.?account.orValue("")).orValue("")
                  && optional.ofNonZeroValue(a.?domain.orValue("")).orValue("")
                    == optional.ofNonZeroValue(b.?domain.orValue("")).orValue("")
                  && optional.ofNonZeroValue(a.?acsEndpoint.?name.orValue("")).orValue("")
                    == optional.ofNonZeroValue(b.?acsEndpoint.?name.orValue("")).orValue("")
                  && optional.ofNonZeroValue(a.?acsEndpoint[?"namespace"].orValue("")).orValue("")
                    == optional.ofNonZeroValue(b.?acsEndpoint[?"namespace"].orValue("")).orValue("")
                  && optional.ofNonZeroValue(a.?zone.?name.orValue("")).orValue("")
                    == optional.ofNonZeroValue(b.?zone.?name.orValue("")).orValue("")
                  && optional.ofNonZeroValue(a.?zone.?id.orValue("")).orValue("")
                    == optional.ofNonZeroValue(b.?zone.?id.orValue("")).orValue("")
                  && optional.ofNonZeroValue(a.?zone.?network.?name.orValue("")).orValue("")
                    == optional.ofNonZeroValue(b.?zone.?network.?name.orValue("")).orValue("")
                  && optional.ofNonZeroValue(a.?zone.?network.?id.orValue("")).orValue("")
                    == optional.ofNonZeroValue(b.?zone.?network.?id.orValue("")).orValue("")
                  && optional.ofNonZeroValue(a.?zone.?network.?type.orValue("")).orValue("")
                    == optional.ofNonZeroValue(b.?zone.?network.?type.orValue("")).orValue("")
                )
              )
            )
          ].all(count, count[0] == count[1])
        )
    - name: rule_failure_domains_required
      expression: |-
        oldObject != null && object.?spec.?failureDomains == oldObject.?spec.?failureDomains
        ? []
        : (
          size(variables.failureDomains) == 0
          && !(oldObject != null && size(variables.oldFailureDomains) == 0 && variables.sameFailureDomains)
          ? ["spec.failureDomains: Required value: must be set and not empty [failure-domains-required]"]
          : []
        )
    - name: oldFailureDomainsItems
      expression: |-
        optional.ofNonZeroValue(oldObject.?spec.?failureDomains.orValue([])).orValue([]).map(item,
          {
            "name": dyn(optional.ofNonZeroValue(item.?name.orValue("")).orValue("")),
            "account": dyn(optional.ofNonZeroValue(item.?account.orValue("")).orValue("")),
            "domain": dyn(optional.ofNonZeroValue(item.?domain.orValue("")).orValue("")),
            "acsEndpoint.name": dyn(optional.ofNonZeroValue(item.?acsEndpoint.?name.orValue("")).orValue("")),
            "acsEndpoint.namespace": dyn(optional.ofNonZeroValue(item.?acsEndpoint[?"namespace"].orValue("")).orValue("")),
            "zone.name": dyn(optional.ofNonZeroValue(item.?zone.?name.orValue("")).orValue("")),
            "zone.id": dyn(optional.ofNonZeroValue(item.?zone.?id.orValue("")).orValue("")),
            "zone.network.name": dyn(optional.ofNonZeroValue(item.?zone.?network.?name.orValue("")).orValue("")),
            "zone.network.id": dyn(optional.ofNonZeroValue(item.?zone.?network.?id.orValue("")).orValue("")),
            "zone.network.type": dyn(optional.ofNonZeroValue(item.?zone.?network.?type.orValue("")).orValue(""))
          }
        )
    - name: failureDomainsItems
      expression: |-
        optional.ofNonZeroValue(object.?spec.?failureDomains.orValue([])).orValue([]).map(item,
          {
            "name": dyn(optional.ofNonZeroValue(item.?name.orValue("")).orValue("")),
            "account": dyn(optional.ofNonZeroValue(item.?account.orValue("")).orValue("")),
            "domain": dyn(optional.ofNonZeroValue(item.?domain.orValue("")).orValue("")),
            "acsEndpoint.name": dyn(optional.ofNonZeroValue(item.?acsEndpoint.?name.orValue("")).orValue("")),
            "acsEndpoint.namespace": dyn(optional.ofNonZeroValue(item.?acsEndpoint[?"namespace"].orValue("")).orValue("")),
            "zone.name": dyn(optional.ofNonZeroValue(item.?zone.?name.orValue("")).orValue("")),
            "zone.id": dyn(optional.ofNonZeroValue(item.?zone.?id.orValue("")).orValue("")),
            "zone.network.name": dyn(optional.ofNonZeroValue(item.?zone.?network.?name.orValue("")).orValue("")),
            "zone.network.id": dyn(optional.ofNonZeroValue(item.?zone.?network.?id.orValue("")).orValue("")),
            "zone.network.type": dyn(optional.ofNonZeroValue(item.?zone.?network.?type.orValue("")).orValue(""))
          }
        )
    - name: rule_failure_domain_name
      expression: |-
        oldObject != null && object.?spec.?failureDomains == oldObject.?spec.?failureDomains
        ? []
        : (
          variables.failureDomainsItems.transformList(i, item,
            item.name == ""
            && !(variables.oldFailureDomainsItems.exists(old, item.name == old.name && (item.name != "" || item == old))),
            "spec.failureDomains[" + string(i) + "].name: Required value: must be set and not empty [failure-domain-name]"
          )
          + variables.failureDomainsItems.transformList(i, item,
            item.name != ""
            && (
              !(size(item.name) <= 253)
              || !item.name.matches("^[a-z0-9]([-a-z0-9]*[a-z0-9])?([.][a-z0-9]([-a-z0-9]*[a-z0-9])?)*$")
            )
            && !(variables.oldFailureDomainsItems.exists(old, item.name == old.name && (item.name != "" || item == old))),
            "spec.failureDomains[" + string(i) + "].name: Invalid value: must be a DNS-1123 subdomain: at most 253 of a-z, 0-9, '-' and '.', each part starting and ending with a letter or digit [failure-domain-name]"
          )
        )
    - name: nameOfFailureDomains
      expression: variables.failureDomainsItems.map(item, item.name)
    - name: oldNameOfFailureDomains
      expression: variables.oldFailureDomainsItems.map(item, item.name)
    - name: rule_failure_domain_unique
      expression: |-
        oldObject != null && object.?spec.?failureDomains == oldObject.?spec.?failureDomains
        ? []
        : (
          variables.nameOfFailureDomains.transformList(i, value,
            value != ""
            && variables.nameOfFailureDomains.indexOf(value) < i
            && size(
              variables.nameOfFailureDomains.transformList(j, other, j <= i && other == value, j)
            ) > size(
              variables.oldNameOfFailureDomains.filter(other, other == value)
            ),
            "spec.failureDomains[" + string(i) + "].name: Duplicate value: each name may be used only once [failure-domain-unique]"
          )
        )
    - name: rule_failure_domain_network
      expression: |-
        oldObject != null && object.?spec.?failureDomains == oldObject.?spec.?failureDomains
        ? []
        : (
          variables.failureDomainsItems.transformList(i, item,
            item["zone.network.name"] == ""
            && item["zone.network.id"] == ""
            && !(
              variables.oldFailureDomainsItems.exists(old,
                item.name == old.name
                && (item.name != "" || item == old)
                && item["zone.network.name"] == old["zone.network.name"]
                && item["zone.network.id"] == old["zone.network.id"]
              )
            ),
            "spec.failureDomains[" + string(i) + "].zone.network: Required value: set name or id [failure-domain-network]"
          )
        )
    - name: rule_failure_domain_endpoint
      expression: |-
        oldObject != null && object.?spec.?failureDomains == oldObject.?spec.?failureDomains
        ? []
        : (
          variables.failureDomainsItems.transformList(i, item,
            item["acsEndpoint.name"] == ""
            && !(
              variables.oldFailureDomainsItems.exists(old,
                item.name == old.name && (item.name != "" || item == old) && item["acsEndpoint.name"] == old["acsEndpoint.name"]
              )
            ),
            "spec.failureDomains[" + string(i) + "].acsEndpoint.name: Required value: must be set and not empty [failure-domain-endpoint]"
          )
          + variables.failureDomainsItems.transformList(i, item,
            item["acsEndpoint.namespace"] == ""
            && !(
              variables.oldFailureDomainsItems.exists(old,
                item.name == old.name
                && (item.name != "" || item == old)
                && item["acsEndpoint.namespace"] == old["acsEndpoint.namespace"]
              )
            ),
            "spec.failureDomains[" + string(i) + "].acsEndpoint.namespace: Required value: must be set and not empty [failure-domain-endpoint]"
          )
        )
    - name: rule_failure_domain_immutable
      expression: |-
        oldObject == null || object.?spec.?failureDomains == oldObject.?spec.?failureDomains
        ? []
        : (
          variables.failureDomainsItems.transformList(i, item,
            item.name != ""
            && !(i < size(variables.oldFailureDomainsItems) && variables.oldFailureDomainsItems[i] == item)
            && !(item in variables.oldFailureDomainsItems)
            && item.name in variables.oldNameOfFailureDomains
            && !variables.oldFailureDomainsItems.exists(old,
              item.name == old.name
              && item.account == old.account
              && item.domain == old.domain
              && (item["acsEndpoint.name"] == old["acsEndpoint.name"] || old["acsEndpoint.name"] == "")
              && (item["acsEndpoint.namespace"] == old["acsEndpoint.namespace"] || old["acsEndpoint.namespace"] == "")
              && item["zone.name"] == old["zone.name"]
              && item["zone.id"] == old["zone.id"]
              && (
                item["zone.network.name"] == old["zone.network.name"]
                || (old["zone.network.name"] == "" && old["zone.network.id"] == "")
              )
              && (
                item["zone.network.id"] == old["zone.network.id"]
                || (old["zone.network.name"] == "" && old["zone.network.id"] == "")
              )
              && item["zone.network.type"] == old["zone.network.type"]
            ),
            variables.oldFailureDomainsItems.filter(old, item.name == old.name).transformList(n, old,
              n == 0,
              [
                item.account == old.account
                ? ""
                : "spec.failureDomains[" + string(i) + "].account: Forbidden: cannot be changed [failure-domain-immutable]",
                item.domain == old.domain
                ? ""
                : "spec.failureDomains[" + string(i) + "].domain: Forbidden: cannot be changed [failure-domain-immutable]",
                item["acsEndpoint.name"] == old["acsEndpoint.name"] || old["acsEndpoint.name"] == ""
                ? ""
                : "spec.failureDomains[" + string(i) + "].acsEndpoint.name: Forbidden: cannot be changed [failure-domain-immutable]",
                item["acsEndpoint.namespace"] == old["acsEndpoint.namespace"] || old["acsEndpoint.namespace"] == ""
                ? ""
                : "spec.failureDomains[" + string(i) + "].acsEndpoint.namespace: Forbidden: cannot be changed [failure-domain-immutable]",
                item["zone.name"] == old["zone.name"]
                ? ""
                : "spec.failureDomains[" + string(i) + "].zone.name: Forbidden: cannot be changed [failure-domain-immutable]",
                item["zone.id"] == old["zone.id"]
                ? ""
                : "spec.failureDomains[" + string(i) + "].zone.id: Forbidden: cannot be changed [failure-domain-immutable]",
                item["zone.network.name"] == old["zone.network.name"]
                || (old["zone.network.name"] == "" && old["zone.network.id"] == "")
                ? ""
                : "spec.failureDomains[" + string(i) + "].zone.network.name: Forbidden: cannot be changed [failure-domain-immutable]",
                item["zone.network.id"] == old["zone.network.id"]
                || (old["zone.network.name"] == "" && old["zone.network.id"] == "")
                ? ""
                : "spec.failureDomains[" + string(i) + "].zone.network.id: Forbidden: cannot be changed [failure-domain-immutable]",
                item["zone.network.type"] == old["zone.network.type"]
                ? ""
                : "spec.failureDomains[" + string(i) + "].zone.network.type: Forbidden: cannot be changed [failure-domain-immutable]"
              ].join("\n")
            ).join("")
          ).join("\n").split("\n").filter(line, line != "")
        )
    - name: rule_failure_domain_kept
      expression: |-
        oldObject == null || object.?spec.?failureDomains == oldObject.?spec.?failureDomains
        ? []
        : (
          variables.oldNameOfFailureDomains.exists(name, name != "")
          && !variables.oldNameOfFailureDomains.exists(name, name != "" && name in variables.nameOfFailureDomains)
          ? ["spec.failureDomains: Forbidden: must keep at least one of the current failure domains [failure-domain-kept]"]
          : []
        )
    - name: host
      expression: optional.ofNonZeroValue(object.?spec.?controlPlaneEndpoint.?host.orValue("")).orValue("")
    - name: oldHost
      expression: optional.ofNonZeroValue(oldObject.?spec.?controlPlaneEndpoint.?host.orValue("")).orValue("")
    - name: hasPort
      expression: object.?spec.?controlPlaneEndpoint.?port.orValue(dyn(null)) != null
    - name: oldHasPort
      expression: oldObject.?spec.?controlPlaneEndpoint.?port.orValue(dyn(null)) != null
    - name: port
      expression: optional.ofNonZeroValue(object.?spec.?controlPlaneEndpoint.?port.orValue(dyn(0))).orValue(dyn(0))
    - name: oldPort
      expression: optional.ofNonZeroValue(oldObject.?spec.?controlPlaneEndpoint.?port.orValue(dyn(0))).orValue(dyn(0))
    - name: rule_endpoint_immutable
      expression: |-
        oldObject == null
        || (
          object.?spec.?controlPlaneEndpoint.?host == oldObject.?spec.?controlPlaneEndpoint.?host
          && object.?spec.?controlPlaneEndpoint.?port == oldObject.?spec.?controlPlaneEndpoint.?port
        )
        ? []
        : (
          (
            variables.oldHost != "" && variables.host != variables.oldHost
            ? ["spec.controlPlaneEndpoint.host: Forbidden: cannot be changed [endpoint-immutable]"]
            : []
          )
          + (
            variables.oldHost != "" && ((variables.hasPort) != (variables.oldHasPort) || variables.port != variables.oldPort)
            ? ["spec.controlPlaneEndpoint.port: Forbidden: cannot be changed [endpoint-immutable]"]
            : []
          )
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
        variables.listedViolations.join("; ")
        + (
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
      expression: optional.ofNonZeroValue(object.?spec.?rrdatasRefs.orValue([])).orValue([])
    - name: rrdatas
      expression: 'optional.ofNonZeroValue(object.?spec.?rrdatas.orValue([])).orValue([]).map(one, one == null ? dyn("") : one)'
    - name: routingPolicy
      expression: optional.ofNonZeroValue(object.?spec.?routingPolicy.orValue({})).orValue({})
    - name: oldRrdatasRefs
      expression: optional.ofNonZeroValue(oldObject.?spec.?rrdatasRefs.orValue([])).orValue([])
    - name: oldRrdatas
      expression: 'optional.ofNonZeroValue(oldObject.?spec.?rrdatas.orValue([])).orValue([]).map(one, one == null ? dyn("") : one)'
    - name: oldRoutingPolicy
      expression: optional.ofNonZeroValue(oldObject.?spec.?routingPolicy.orValue({})).orValue({})
    - name: sameRrdatasRefs
      expression: |-
        size(variables.rrdatasRefs) == size(variables.oldRrdatasRefs)
        && variables.rrdatasRefs.all(a,
          [
            [dyn(variables.rrdatasRefs), dyn(variables.oldRrdatasRefs)].map(side,
              size(
                side.filter(b,
                  optional.ofNonZeroValue(a.?name.orValue("")).orValue("")
                    == optional.ofNonZeroValue(b.?name.orValue("")).orValue("")
                  && optional.ofNonZeroValue(a[?"namespace"].orValue("")).orValue("")
                    == optional.ofNonZeroValue(b[?"namespace"].orValue("")).orValue("")
                  && optional.ofNonZeroValue(a.?external.orValue("")).orValue("")
                    == optional.ofNonZeroValue(b.?external.orValue("")).orValue("")
                  && optional.ofNonZeroValue(a.?kind.orValue("")).orValue("")
                    == optional.ofNonZeroValue(b.?kind.orValue("")).orValue("")
                )
              )
            )
          ].all(count, count[0] == count[1])
        )
    - name: sameRrdatas
      expression: |-
        size(variables.rrdatas) == size(variables.oldRrdatas)
        && variables.rrdatas.all(a,
          [
            [dyn(variables.rrdatas), dyn(variables.oldRrdatas)].map(side, size(side.filter(b, a == b)))
          ].all(count, count[0] == count[1])
        )
    - name: geo
      expression: optional.ofNonZeroValue(object.?spec.?routingPolicy.?geo.orValue([])).orValue([])
    - name: oldGeo
      expression: optional.ofNonZeroValue(oldObject.?spec.?routingPolicy.?geo.orValue([])).orValue([])
    - name: wrr
      expression: optional.ofNonZeroValue(object.?spec.?routingPolicy.?wrr.orValue([])).orValue([])
    - name: oldWrr
      expression: optional.ofNonZeroValue(oldObject.?spec.?routingPolicy.?wrr.orValue([])).orValue([])
    - name: backupGeo
      expression: optional.ofNonZeroValue(object.?spec.?routingPolicy.?primaryBackup.?backupGeo.orValue([])).orValue([])
    - name: oldBackupGeo
      expression: optional.ofNonZeroValue(oldObject.?spec.?routingPolicy.?primaryBackup.?backupGeo.orValue([])).orValue([])
    - name: sameRoutingPolicy
      expression: |-
        size(variables.geo) == size(variables.oldGeo)
        && variables.geo.all(a,
          [
            [dyn(variables.geo), dyn(variables.oldGeo)].map(side,
              size(
                side.filter(b,
                  optional.ofNonZeroValue(a.?location.orValue("")).orValue("")
                    == optional.ofNonZeroValue(b.?location.orValue("")).orValue("")
                  && size(optional.ofNonZeroValue(a.?rrdatasRefs.orValue([])).orValue([]))
                    == size(optional.ofNonZeroValue(b.?rrdatasRefs.orValue([])).orValue([]))
                  && optional.ofNonZeroValue(a.?rrdatasRefs.orValue([])).orValue([]).all(a2,
                    [
                      [
                        dyn(optional.ofNonZeroValue(a.?rrdatasRefs.orValue([])).orValue([])),
                        dyn(optional.ofNonZeroValue(b.?rrdatasRefs.orValue([])).orValue([]))
                      ].map(side,
                        size(
                          side.filter(b2,
                            optional.ofNonZeroValue(a2.?name.orValue("")).orValue("")
                              == optional.ofNonZeroValue(b2.?name.orValue("")).orValue("")
                            && optional.ofNonZeroValue(a2[?"namespace"].orValue("")).orValue("")
                              == optional.ofNonZeroValue(b2[?"namespace"].orValue("")).orValue("")
                            && optional.ofNonZeroValue(a2.?external.orValue("")).orValue("")
                              == optional.ofNonZeroValue(b2.?external.orValue("")).orValue("")
                            && optional.ofNonZeroValue(a2.?kind.orValue("")).orValue("")
                              == optional.ofNonZeroValue(b2.?kind.orValue("")).orValue("")
                          )
                        )
                      )
                    ].all(count, count[0] == count[1])
                  )
                )
              )
            )
          ].all(count, count[0] == count[1])
        )
        && size(variables.wrr) == size(variables.oldWrr)
        && variables.wrr.all(a,
          [
            [dyn(variables.wrr), dyn(variables.oldWrr)].map(side,
              size(
                side.filter(b,
                  (a.?weight.orValue(dyn(null)) != null) == (b.?weight.orValue(dyn(null)) != null)
                  && optional.ofNonZeroValue(a.?weight.orValue(dyn(0.0))).orValue(dyn(0.0))
                    == optional.ofNonZeroValue(b.?weight.orValue(dyn(0.0))).orValue(dyn(0.0))
                  && size(optional.ofNonZeroValue(a.?rrdatasRefs.orValue([])).orValue([]))
                    == size(optional.ofNonZeroValue(b.?rrdatasRefs.orValue([])).orValue([]))
                  && optional.ofNonZeroValue(a.?rrdatasRefs.orValue([])).orValue([]).all(a2,
                    [
                      [
                        dyn(optional.ofNonZeroValue(a.?rrdatasRefs.orValue([])).orValue([])),
                        dyn(optional.ofNonZeroValue(b.?rrdatasRefs.orValue([])).orValue([]))
                      ].map(side,
                        size(
                          side.filter(b2,
                            optional.ofNonZeroValue(a2.?name.orValue("")).orValue("")
                              == optional.ofNonZeroValue(b2.?name.orValue("")).orValue("")
                            && optional.ofNonZeroValue(a2[?"namespace"].orValue("")).orValue("")
                              == optional.ofNonZeroValue(b2[?"namespace"].orValue("")).orValue("")
                            && optional.ofNonZeroValue(a2.?external.orValue("")).orValue("")
                              == optional.ofNonZeroValue(b2.?external.orValue("")).orValue("")
                            && optional.ofNonZeroValue(a2.?kind.orValue("")).orValue("")
                              == optional.ofNonZeroValue(b2.?kind.orValue("")).orValue("")
                          )
                        )
                      )
                    ].all(count, count[0] == count[1])
                  )
                )
              )
            )
          ].all(count, count[0] == count[1])
        )
        && size(variables.backupGeo) == size(variables.oldBackupGeo)
        && variables.backupGeo.all(a,
          [
            [dyn(variables.backupGeo), dyn(variables.oldBackupGeo)].map(side,
              size(
                side.filter(b,
                  optional.ofNonZeroValue(a.?location.orValue("")).orValue("")
                    == optional.ofNonZeroValue(b.?location.orValue("")).orValue("")
                  && size(optional.ofNonZeroValue(a.?rrdatasRefs.orValue([])).orValue([]))
                    == size(optional.ofNonZeroValue(b.?rrdatasRefs.orValue([])).orValue([]))
                  && optional.ofNonZeroValue(a.?rrdatasRefs.orValue([])).orValue([]).all(a2,
                    [
                      [
                        dyn(optional.ofNonZeroValue(a.?rrdatasRefs.orValue([])).orValue([])),
                        dyn(optional.ofNonZeroValue(b.?rrdatasRefs.orValue([])).orValue([]))
                      ].map(side,
                        size(
                          side.filter(b2,
                            optional.ofNonZeroValue(a2.?name.orValue("")).orValue("")
                              == optional.ofNonZeroValue(b2.?name.orValue("")).orValue("")
                            && optional.ofNonZeroValue(a2[?"namespace"].orValue("")).orValue("")
                              == optional.ofNonZeroValue(b2[?"namespace"].orValue("")).orValue("")
                            && optional.ofNonZeroValue(a2.?external.orValue("")).orValue("")
                              == optional.ofNonZeroValue(b2.?external.orValue("")).orValue("")
                            && optional.ofNonZeroValue(a2.?kind.orValue("")).orValue("")
                              == optional.ofNonZeroValue(b2.?kind.orValue("")).orValue("")
                          )
                        )
                      )
                    ].all(count, count[0] == count[1])
                  )
                )
              )
            )
          ].all(count, count[0] == count[1])
        )
    - name: rule_record_data_exactly_one
      expression: |-
        oldObject != null
        && object.?spec.?rrdatasRefs == oldObject.?spec.?rrdatasRefs
        && object.?spec.?rrdatas == oldObject.?spec.?rrdatas
        && object.?spec.?routingPolicy == oldObject.?spec.?routingPolicy
        ? []
        : (
          (
            size(variables.rrdatasRefs) == 0
            && size(variables.rrdatas) == 0
            && size(variables.routingPolicy) == 0
            && !(
              oldObject != null
              && size(variables.oldRrdatasRefs) == 0
              && size(variables.oldRrdatas) == 0
              && size(variables.oldRoutingPolicy) == 0
              && variables.sameRrdatasRefs
              && variables.sameRrdatas
              && variables.sameRoutingPolicy
            )
            ? ["spec.rrdatasRefs: Required value: set one of rrdatasRefs, rrdatas or routingPolicy [record-data-exactly-one]"]
            : []
          )
          + (
            size(variables.rrdatas) != 0
            && size(variables.rrdatasRefs) != 0
            && !(
              oldObject != null
              && size(variables.oldRrdatas) != 0
              && size(variables.oldRrdatasRefs) != 0
              && variables.sameRrdatasRefs
              && variables.sameRrdatas
              && variables.sameRoutingPolicy
            )
            ? ["spec.rrdatas: Forbidden: set only one of rrdatasRefs, rrdatas or routingPolicy [record-data-exactly-one]"]
            : []
          )
          + (
            size(variables.routingPolicy) != 0
            && (size(variables.rrdatasRefs) != 0 || size(variables.rrdatas) != 0)
            && !(
              oldObject != null
              && size(variables.oldRoutingPolicy) != 0
              && (size(variables.oldRrdatasRefs) != 0 || size(variables.oldRrdatas) != 0)
              && variables.sameRrdatasRefs
              && variables.sameRrdatas
              && variables.sameRoutingPolicy
            )
            ? ["spec.routingPolicy: Forbidden: set only one of rrdatasRefs, rrdatas or routingPolicy [record-data-exactly-one]"]
            : []
          )
        )
    - name: oldRrdatasRefsItems
      expression: |-
        optional.ofNonZeroValue(oldObject.?spec.?rrdatasRefs.orValue([])).orValue([]).map(item,
          {
            "name": dyn(optional.ofNonZeroValue(item.?name.orValue("")).orValue("")),
            "namespace": dyn(optional.ofNonZeroValue(item[?"namespace"].orValue("")).orValue("")),
            "external": dyn(optional.ofNonZeroValue(item.?external.orValue("")).orValue("")),
            "kind": dyn(optional.ofNonZeroValue(item.?kind.orValue("")).orValue(""))
          }
        )
    - name: rrdatasRefsItems
      expression: |-
        optional.ofNonZeroValue(object.?spec.?rrdatasRefs.orValue([])).orValue([]).map(item,
          {
            "name": dyn(optional.ofNonZeroValue(item.?name.orValue("")).orValue("")),
            "namespace": dyn(optional.ofNonZeroValue(item[?"namespace"].orValue("")).orValue("")),
            "external": dyn(optional.ofNonZeroValue(item.?external.orValue("")).orValue("")),
            "kind": dyn(optional.ofNonZeroValue(item.?kind.orValue("")).orValue(""))
          }
        )
    - name: oldGeoItems
      expression: |-
        optional.ofNonZeroValue(oldObject.?spec.?routingPolicy.?geo.orValue([])).orValue([]).map(item,
          {
            "location": dyn(optional.ofNonZeroValue(item.?location.orValue("")).orValue("")),
            "rrdatasRefs": dyn(
              optional.ofNonZeroValue(item.?rrdatasRefs.orValue([])).orValue([]).map(item2,
                {
                  "name": dyn(optional.ofNonZeroValue(item2.?name.orValue("")).orValue("")),
                  "namespace": dyn(optional.ofNonZeroValue(item2[?"namespace"].orValue("")).orValue("")),
                  "external": dyn(optional.ofNonZeroValue(item2.?external.orValue("")).orValue("")),
                  "kind": dyn(optional.ofNonZeroValue(item2.?kind.orValue("")).orValue(""))
                }
              )
            )
          }
        )
    - name: geoItems
      expression: |-
        optional.ofNonZeroValue(object.?spec.?routingPolicy.?geo.orValue([])).orValue([]).map(item,
          {
            "location": dyn(optional.ofNonZeroValue(item.?location.orValue("")).orValue("")),
            "rrdatasRefs": dyn(
              optional.ofNonZeroValue(item.?rrdatasRefs.orValue([])).orValue([]).map(item2,
                {
                  "name": dyn(optional.ofNonZeroValue(item2.?name.orValue("")).orValue("")),
                  "namespace": dyn(optional.ofNonZeroValue(item2[?"namespace"].orValue("")).orValue("")),
                  "external": dyn(optional.ofNonZeroValue(item2.?external.orValue("")).orValue("")),
                  "kind": dyn(optional.ofNonZeroValue(item2.?kind.orValue("")).orValue(""))
                }
              )
            )
          }
        )
    - name: oldWrrItems
      expression: |-
        optional.ofNonZeroValue(oldObject.?spec.?routingPolicy.?wrr.orValue([])).orValue([]).map(item,
          {
            "weight": dyn(optional.ofNonZeroValue(item.?weight.orValue(dyn(0.0))).orValue(dyn(0.0))),
            "weight is set": dyn(item.?weight.orValue(dyn(null)) != null),
            "rrdatasRefs": dyn(
              optional.ofNonZeroValue(item.?rrdatasRefs.orValue([])).orValue([]).map(item2,
                {
                  "name": dyn(optional.ofNonZeroValue(item2.?name.orValue("")).orValue("")),
                  "namespace": dyn(optional.ofNonZeroValue(item2[?"namespace"].orValue("")).orValue("")),
                  "external": dyn(optional.ofNonZeroValue(item2.?external.orValue("")).orValue("")),
                  "kind": dyn(optional.ofNonZeroValue(item2.?kind.orValue("")).orValue(""))
                }
              )
            )
          }
        )
    - name: wrrItems
      expression: |-
        optional.ofNonZeroValue(object.?spec.?routingPolicy.?wrr.orValue([])).orValue([]).map(item,
          {
            "weight": dyn(optional.ofNonZeroValue(item.?weight.orValue(dyn(0.0))).orValue(dyn(0.0))),
            "weight is set": dyn(item.?weight.orValue(dyn(null)) != null),
            "rrdatasRefs": dyn(
              optional.ofNonZeroValue(item.?rrdatasRefs.orValue([])).orValue([]).map(item2,
                {
                  "name": dyn(optional.ofNonZeroValue(item2.?name.orValue("")).orValue("")),
                  "namespace": dyn(optional.ofNonZeroValue(item2[?"namespace"].orValue("")).orValue("")),
                  "external": dyn(optional.ofNonZeroValue(item2.?external.orValue("")).orValue("")),
                  "kind": dyn(optional.ofNonZeroValue(item2.?kind.orValue("")).orValue(""))
                }
              )
            )
          }
        )
    - name: oldBackupGeoItems
      expression: |-
        optional.ofNonZeroValue(
          oldObject.?spec.?routingPolicy.?primaryBackup.?backupGeo.orValue([])
        ).orValue([]).map(item,
          {
            "location": dyn(optional.ofNonZeroValue(item.?location.orValue("")).orValue("")),
            "rrdatasRefs": dyn(
              optional.ofNonZeroValue(item.?rrdatasRefs.orValue([])).orValue([]).map(item2,
                {
                  "name": dyn(optional.ofNonZeroValue(item2.?name.orValue("")).orValue("")),
                  "namespace": dyn(optional.ofNonZeroValue(item2[?"namespace"].orValue("")).orValue("")),
                  "external": dyn(optional.ofNonZeroValue(item2.?external.orValue("")).orValue("")),
                  "kind": dyn(optional.ofNonZeroValue(item2.?kind.orValue("")).orValue(""))
                }
              )
            )
          }
        )
    - name: backupGeoItems
      expression: |-
        optional.ofNonZeroValue(
          object.?spec.?routingPolicy.?primaryBackup.?backupGeo.orValue([])
        ).orValue([]).map(item,
          {
            "location": dyn(optional.ofNonZeroValue(item.?location.orValue("")).orValue("")),
            "rrdatasRefs": dyn(
              optional.ofNonZeroValue(item.?rrdatasRefs.orValue([])).orValue([]).map(item2,
                {
                  "name": dyn(optional.ofNonZeroValue(item2.?name.orValue("")).orValue("")),
                  "namespace": dyn(optional.ofNonZeroValue(item2[?"namespace"].orValue("")).orValue("")),
                  "external": dyn(optional.ofNonZeroValue(item2.?external.orValue("")).orValue("")),
                  "kind": dyn(optional.ofNonZeroValue(item2.?kind.orValue("")).orValue(""))
                }
              )
            )
          }
        )
    - name: rule_record_data_reference
      expression: |-
        oldObject != null
        && object.?spec.?rrdatasRefs == oldObject.?spec.?rrdatasRefs
        && object.?spec.?routingPolicy.?geo == oldObject.?spec.?routingPolicy.?geo
        && object.?spec.?routingPolicy.?wrr == oldObject.?spec.?routingPolicy.?wrr
        && object.?spec.?routingPolicy.?primaryBackup.?backupGeo == oldObject.?spec.?routingPolicy.?primaryBackup.?backupGeo
        ? []
        : (
          variables.rrdatasRefsItems.transformList(i, item,
            item.name == "" && item.external == "" && !(item in variables.oldRrdatasRefsItems),
            "spec.rrdatasRefs[" + string(i) + "]: Required value: set name or external [record-data-reference]"
          )
          + variables.rrdatasRefsItems.transformList(i, item,
            item.external != "" && (item.name != "" || item["namespace"] != "") && !(item in variables.oldRrdatasRefsItems),
            "spec.rrdatasRefs[" + string(i) + "].external: Forbidden: may not stand beside name or namespace; use one or the other [record-data-reference]"
          )
          + variables.rrdatasRefsItems.transformList(i, item,
            item.kind != "" && !(item.kind in ["ComputeAddress"]) && !(item in variables.oldRrdatasRefsItems),
            "spec.rrdatasRefs[" + string(i) + "].kind: Unsupported value: supported values: \"ComputeAddress\" [record-data-reference]"
          )
          + variables.geoItems.transformList(i, item,
            item.rrdatasRefs.transformList(j, item2,
              item2.name == "" && item2.external == "" && !(variables.oldGeoItems.exists(old, item2 in old.rrdatasRefs)),
              "spec.routingPolicy.geo[" + string(i) + "].rrdatasRefs[" + string(j) + "]: Required value: set name or external [record-data-reference]"
            ).join("\n")
          ).join("\n").split("\n").filter(line, line != "")
          + variables.geoItems.transformList(i, item,
            item.rrdatasRefs.transformList(j, item2,
              item2.external != ""
              && (item2.name != "" || item2["namespace"] != "")
              && !(variables.oldGeoItems.exists(old, item2 in old.rrdatasRefs)),
              "spec.routingPolicy.geo[" + string(i) + "].rrdatasRefs[" + string(j) + "].external: Forbidden: may not stand beside name or namespace; use one or the other [record-data-reference]"
            ).join("\n")
          ).join("\n").split("\n").filter(line, line != "")
          + variables.geoItems.transformList(i, item,
            item.rrdatasRefs.transformList(j, item2,
              item2.kind != ""
              && !(item2.kind in ["ComputeAddress"])
              && !(variables.oldGeoItems.exists(old, item2 in old.rrdatasRefs)),
              "spec.routingPolicy.geo[" + string(i) + "].rrdatasRefs[" + string(j) + "].kind: Unsupported value: supported values: \"ComputeAddress\" [record-data-reference]"
            ).join("\n")
          ).join("\n").split("\n").filter(line, line != "")
          + variables.wrrItems.transformList(i, item,
            item.rrdatasRefs.transformList(j, item2,
              item2.name == "" && item2.external == "" && !(variables.oldWrrItems.exists(old, item2 in old.rrdatasRefs)),
              "spec.routingPolicy.wrr[" + string(i) + "].rrdatasRefs[" + string(j) + "]: Required value: set name or external [record-data-reference]"
            ).join("\n")
          ).join("\n").split("\n").filter(line, line != "")
          + variables.wrrItems.transformList(i, item,
            item.rrdatasRefs.transformList(j, item2,
              item2.external != ""
              && (item2.name != "" || item2["namespace"] != "")
              && !(variables.oldWrrItems.exists(old, item2 in old.rrdatasRefs)),
              "spec.routingPolicy.wrr[" + string(i) + "].rrdatasRefs[" + string(j) + "].external: Forbidden: may not stand beside name or namespace; use one or the other [record-data-reference]"
            ).join("\n")
          ).join("\n").split("\n").filter(line, line != "")
          + variables.wrrItems.transformList(i, item,
            item.rrdatasRefs.transformList(j, item2,
              item2.kind != ""
              && !(item2.kind in ["ComputeAddress"])
              && !(variables.oldWrrItems.exists(old, item2 in old.rrdatasRefs)),
              "spec.routingPolicy.wrr[" + string(i) + "].rrdatasRefs[" + string(j) + "].kind: Unsupported value: supported values: \"ComputeAddress\" [record-data-reference]"
            ).join("\n")
          ).join("\n").split("\n").filter(line, line != "")
          + variables.backupGeoItems.transformList(i, item,
            item.rrdatasRefs.transformList(j, item2,
              item2.name == "" && item2.external == "" && !(variables.oldBackupGeoItems.exists(old, item2 in old.rrdatasRefs)),
              "spec.routingPolicy.primaryBackup.backupGeo[" + string(i) + "].rrdatasRefs[" + string(j) + "]: Required value: set name or external [record-data-reference]"
            ).join("\n")
          ).join("\n").split("\n").filter(line, line != "")
          + variables.backupGeoItems.transformList(i, item,
            item.rrdatasRefs.transformList(j, item2,
              item2.external != ""
              && (item2.name != "" || item2["namespace"] != "")
              && !(variables.oldBackupGeoItems.exists(old, item2 in old.rrdatasRefs)),
              "spec.routingPolicy.primaryBackup.backupGeo[" + string(i) + "].rrdatasRefs[" + string(j) + "].external: Forbidden: may not stand beside name or namespace; use one or the other [record-data-reference]"
            ).join("\n")
          ).join("\n").split("\n").filter(line, line != "")
          + variables.backupGeoItems.transformList(i, item,
            item.rrdatasRefs.transformList(j, item2,
              item2.kind != ""
              && !(item2.kind in ["ComputeAddress"])
              && !(variables.oldBackupGeoItems.exists(old, item2 in old.rrdatasRefs)),
              "spec.routingPolicy.primaryBackup.backupGeo[" + string(i) + "].rrdatasRefs[" + string(j) + "].kind: Unsupported value: supported values: \"ComputeAddress\" [record-data-reference]"
            ).join("\n")
          ).join("\n").split("\n").filter(line, line != "")
        )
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
        variables.listedViolations.join("; ")
        + (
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
    - name: rrdatasRefsItems
      expression: |-
        optional.ofNonZeroValue(object.?spec.?rrdatasRefs.orValue([])).orValue([]).map(item,
          {
            "name": dyn(optional.ofNonZeroValue(item.?name.orValue("")).orValue("")),
            "namespace": dyn(optional.ofNonZeroValue(item[?"namespace"].orValue("")).orValue("")),
            "external": dyn(optional.ofNonZeroValue(item.?external.orValue("")).orValue("")),
            "kind": dyn(optional.ofNonZeroValue(item.?kind.orValue("")).orValue(""))
          }
        )
    - name: geoItems
      expression: |-
        optional.ofNonZeroValue(object.?spec.?routingPolicy.?geo.orValue([])).orValue([]).map(item,
          {
            "location": dyn(optional.ofNonZeroValue(item.?location.orValue("")).orValue("")),
            "rrdatasRefs": dyn(
              optional.ofNonZeroValue(item.?rrdatasRefs.orValue([])).orValue([]).map(item2,
                {
                  "name": dyn(optional.ofNonZeroValue(item2.?name.orValue("")).orValue("")),
                  "namespace": dyn(optional.ofNonZeroValue(item2[?"namespace"].orValue("")).orValue("")),
                  "external": dyn(optional.ofNonZeroValue(item2.?external.orValue("")).orValue("")),
                  "kind": dyn(optional.ofNonZeroValue(item2.?kind.orValue("")).orValue(""))
                }
              )
            )
          }
        )
    - name: wrrItems
      expression: |-
        optional.ofNonZeroValue(object.?spec.?routingPolicy.?wrr.orValue([])).orValue([]).map(item,
          {
            "weight": dyn(optional.ofNonZeroValue(item.?weight.orValue(dyn(0.0))).orValue(dyn(0.0))),
            "weight is set": dyn(item.?weight.orValue(dyn(null)) != null),
            "rrdatasRefs": dyn(
              optional.ofNonZeroValue(item.?rrdatasRefs.orValue([])).orValue([]).map(item2,
                {
                  "name": dyn(optional.ofNonZeroValue(item2.?name.orValue("")).orValue("")),
                  "namespace": dyn(optional.ofNonZeroValue(item2[?"namespace"].orValue("")).orValue("")),
                  "external": dyn(optional.ofNonZeroValue(item2.?external.orValue("")).orValue("")),
                  "kind": dyn(optional.ofNonZeroValue(item2.?kind.orValue("")).orValue(""))
                }
              )
            )
          }
        )
    - name: backupGeoItems
      expression: |-
        optional.ofNonZeroValue(
          object.?spec.?routingPolicy.?primaryBackup.?backupGeo.orValue([])
        ).orValue([]).map(item,
          {
            "location": dyn(optional.ofNonZeroValue(item.?location.orValue("")).orValue("")),
            "rrdatasRefs": dyn(
              optional.ofNonZeroValue(item.?rrdatasRefs.orValue([])).orValue([]).map(item2,
                {
                  "name": dyn(optional.ofNonZeroValue(item2.?name.orValue("")).orValue("")),
                  "namespace": dyn(optional.ofNonZeroValue(item2[?"namespace"].orValue("")).orValue("")),
                  "external": dyn(optional.ofNonZeroValue(item2.?external.orValue("")).orValue("")),
                  "kind": dyn(optional.ofNonZeroValue(item2.?kind.orValue("")).orValue(""))
                }
              )
            )
          }
        )
    - name: rule_record_data_reference_kind
      expression: |-
        oldObject != null
        && object.?spec.?rrdatasRefs == oldObject.?spec.?rrdatasRefs
        && object.?spec.?routingPolicy.?geo == oldObject.?spec.?routingPolicy.?geo
        && object.?spec.?routingPolicy.?wrr == oldObject.?spec.?routingPolicy.?wrr
        && object.?spec.?routingPolicy.?primaryBackup.?backupGeo == oldObject.?spec.?routingPolicy.?primaryBackup.?backupGeo
        ? []
        : (
          variables.rrdatasRefsItems.transformList(i, item,
            item.name != "" && item.kind == "",
            "spec.rrdatasRefs[" + string(i) + "].kind: should be \"ComputeAddress\" beside name; older CRDs require it [record-data-reference-kind]"
          )
          + variables.rrdatasRefsItems.transformList(i, item,
            item.external != "" && item.kind != "",
            "spec.rrdatasRefs[" + string(i) + "].kind: should be left out beside external; older CRDs refuse it [record-data-reference-kind]"
          )
          + variables.geoItems.transformList(i, item,
            item.rrdatasRefs.transformList(j, item2,
              item2.name != "" && item2.kind == "",
              "spec.routingPolicy.geo[" + string(i) + "].rrdatasRefs[" + string(j) + "].kind: should be \"ComputeAddress\" beside name; older CRDs require it [record-data-reference-kind]"
            ).join("\n")
          ).join("\n").split("\n").filter(line, line != "")
          + variables.geoItems.transformList(i, item,
            item.rrdatasRefs.transformList(j, item2,
              item2.external != "" && item2.kind != "",
              "spec.routingPolicy.geo[" + string(i) + "].rrdatasRefs[" + string(j) + "].kind: should be left out beside external; older CRDs refuse it [record-data-reference-kind]"
            ).join("\n")
          ).join("\n").split("\n").filter(line, line != "")
          + variables.wrrItems.transformList(i, item,
            item.rrdatasRefs.transformList(j, item2,
              item2.name != "" && item2.kind == "",
              "spec.routingPolicy.wrr[" + string(i) + "].rrdatasRefs[" + string(j) + "].kind: should be \"ComputeAddress\" beside name; older CRDs require it [record-data-reference-kind]"
            ).join("\n")
          ).join("\n").split("\n").filter(line, line != "")
          + variables.wrrItems.transformList(i, item,
            item.rrdatasRefs.transformList(j, item2,
              item2.external != "" && item2.kind != "",
              "spec.routingPolicy.wrr[" + string(i) + "].rrdatasRefs[" + string(j) + "].kind: should be left out beside external; older CRDs refuse it [record-data-reference-kind]"
            ).join("\n")
          ).join("\n").split("\n").filter(line, line != "")
          + variables.backupGeoItems.transformList(i, item,
            item.rrdatasRefs.transformList(j, item2,
              item2.name != "" && item2.kind == "",
              "spec.routingPolicy.primaryBackup.backupGeo[" + string(i) + "].rrdatasRefs[" + string(j) + "].kind: should be \"ComputeAddress\" beside name; older CRDs require it [record-data-reference-kind]"
            ).join("\n")
          ).join("\n").split("\n").filter(line, line != "")
          + variables.backupGeoItems.transformList(i, item,
            item.rrdatasRefs.transformList(j, item2,
              item2.external != "" && item2.kind != "",
              "spec.routingPolicy.primaryBackup.backupGeo[" + string(i) + "].rrdatasRefs[" + string(j) + "].kind: should be left out beside external; older CRDs refuse it [record-data-reference-kind]"
            ).join("\n")
          ).join("\n").split("\n").filter(line, line != "")
        )
    - name: rrdatas
      expression: 'optional.ofNonZeroValue(object.?spec.?rrdatas.orValue([])).orValue([]).map(one, one == null ? dyn("") : one)'
    - name: rule_record_data_legacy
      expression: |-
        oldObject != null && object.?spec.?rrdatas == oldObject.?spec.?rrdatas
        ? []
        : (
          size(variables.rrdatas) != 0
          ? ["spec.rrdatas: is deprecated; write rrdatasRefs: [{external: \"VALUE\"}] [record-data-legacy]"]
          : []
        )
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
        variables.listedViolations.join("; ")
        + (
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
