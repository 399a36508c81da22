import { once } from "node:events";
import type { AddressInfo, Server } from "node:net";
import { InputError } from "../text/input-error.js";
import { messageOf } from "../text/printing.js";

/** With no host, listens on every IPv4 and IPv6 address. Gives the port, which matters when it was 0. */
export async function listen(server: Server, host: string | undefined, port: number): Promise<number> {
  try {
    await once(server.listen({ host, port }), "listening");
  } catch (error) {
    throw new InputError(`cannot listen on port ${port}: ${messageOf(error)}`);
  }
  return (server.address() as AddressInfo).port;
}
