// The three update rules of CloudStackCluster, as a Pepr module.
import { createRequire } from "node:module";
import { Server } from "node:net";

const [installFolder, port] = process.argv.slice(2);
const { Capability, PeprModule, a } = createRequire(`${installFolder}/`)("pepr");

// Pepr has no setting for its address.
const { listen } = Server.prototype;
Server.prototype.listen = function onLoopback(onPort) {
  return listen.call(this, onPort, "127.0.0.1");
};

const FIXED_FIELDS = Object.entries({
  account: (domain) => domain.account,
  domain: (domain) => domain.domain,
  "acsEndpoint.name": (domain) => domain.acsEndpoint?.name,
  "acsEndpoint.namespace": (domain) => domain.acsEndpoint?.namespace,
  "zone.name": (domain) => domain.zone?.name,
  "zone.id": (domain) => domain.zone?.id,
  "zone.network.name": (domain) => domain.zone?.network?.name,
  "zone.network.id": (domain) => domain.zone?.network?.id,
  "zone.network.type": (domain) => domain.zone?.network?.type,
});

function violations(spec, oldSpec) {
  const oldDomains = new Map(oldSpec.failureDomains.map((domain) => [domain.name, domain]));
  const found = [];
  for (const [index, domain] of spec.failureDomains.entries()) {
    const old = oldDomains.get(domain.name);
    for (const [field, read] of old ? FIXED_FIELDS : []) {
      if (read(domain) !== read(old)) found.push(`spec.failureDomains[${index}].${field}: cannot be changed`);
    }
  }
  if (oldDomains.size > 0 && !spec.failureDomains.some(({ name }) => oldDomains.has(name))) {
    found.push("spec.failureDomains: must keep one of the current failure domains");
  }
  const [endpoint, oldEndpoint] = [spec.controlPlaneEndpoint, oldSpec.controlPlaneEndpoint];
  const changed = oldEndpoint.host
    ? ["host", "port"].filter((field) => endpoint[field] !== oldEndpoint[field])
    : [];
  return [...found, ...changed.map((field) => `spec.controlPlaneEndpoint.${field}: cannot be changed`)];
}

const capability = new Capability({ name: "cloudstack", description: "" });
capability
  .When(a.GenericKind, {
    group: "infrastructure.cluster.x-k8s.io",
    version: "v1beta3",
    kind: "CloudStackCluster",
  })
  .IsUpdated()
  .Validate((request) => {
    const found = violations(request.Raw.spec, request.OldResource.spec);
    return found.length === 0 ? request.Approve() : request.Deny(found.join(", "));
  });

const settings = {
  description: "",
  pepr: { uuid: "bench", onError: "reject", alwaysIgnore: { namespaces: [] } },
};
new PeprModule(settings, [capability], { deferStart: true }).start(Number(port));
