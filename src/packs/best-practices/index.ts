// What most clusters install Gatekeeper or Kyverno for. A rule whose parameter is empty demands nothing.

export { disruptionBudgets, probes, replicas } from "./availability.js";
export { anonymousBindings } from "./bindings.js";
export { images } from "./images.js";
export { requiredMetadata } from "./metadata.js";
export { ingresses, services } from "./network.js";
export { resources } from "./resources.js";
export { storage } from "./storage.js";
