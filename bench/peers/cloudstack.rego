# The three update rules of CloudStackCluster.
package system

spec := input.request.object.spec

old_spec := input.request.oldObject.spec

old_domains := {domain.name: domain | some domain in old_spec.failureDomains}

fixed_fields := [
	["account"], ["domain"], ["acsEndpoint", "name"], ["acsEndpoint", "namespace"], ["zone", "name"], ["zone", "id"],
	["zone", "network", "name"], ["zone", "network", "id"], ["zone", "network", "type"],
]

violations contains sprintf("spec.failureDomains[%d].%s: cannot be changed", [i, concat(".", field)]) if {
	some i, domain in spec.failureDomains
	old := old_domains[domain.name]
	old != domain
	some field in fixed_fields
	object.get(domain, field, "") != object.get(old, field, "")
}

one_is_kept if {
	some domain in spec.failureDomains
	old_domains[domain.name]
}

violations contains "spec.failureDomains: must keep one of the current failure domains" if {
	count(old_domains) > 0
	not one_is_kept
}

violations contains sprintf("spec.controlPlaneEndpoint.%s: cannot be changed", [field]) if {
	old_spec.controlPlaneEndpoint.host != ""
	some field in ["host", "port"]
	object.get(spec, ["controlPlaneEndpoint", field], null) != old_spec.controlPlaneEndpoint[field]
}

main := {
	"apiVersion": "admission.k8s.io/v1",
	"kind": "AdmissionReview",
	"response": {
		"uid": input.request.uid,
		"allowed": count(violations) == 0,
		"status": {"message": concat(", ", violations)},
	},
}
