package main

deny contains message if {
	input.kind == "Deployment"
	some container in input.spec.template.spec.containers
	container.securityContext.privileged
	message := sprintf("%s: %s must not be privileged", [input.metadata.name, container.name])
}
