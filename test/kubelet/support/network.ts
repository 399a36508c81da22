import { networkInterfaces } from "node:os";
import { run } from "../../support/processes.js";

/** The guest's side of these is in `guest/boot.sh`. */
export const NETWORK = {
  tap: "guest0",
  host: "10.0.0.1",
  guest: "10.0.0.2",
  pods: "10.1.0.0/24",
  services: "10.2.0.0/24",
};
export const API_SERVICE = "10.2.0.1";

/** Makes the tap device. The only routes lead into the guest, so calls of a Service go through its kube-proxy. */
export async function startNetwork() {
  if (Object.keys(networkInterfaces()).length > 0)
    throw new Error("this needs an empty network namespace. Run: npm run test:kubelet");
  const { tap, host, guest, pods, services } = NETWORK;
  const input = `link set lo up
    tuntap add ${tap} mode tap
    address add ${host}/24 dev ${tap}
    link set ${tap} up
    route add ${pods} via ${guest}
    route add ${services} via ${guest}\n`;
  const { code, stderr } = await run("ip", ["-batch", "-"], { input });
  if (code !== 0) throw new Error(stderr);
}
