// `HTTPS_PROXY`, `HTTP_PROXY` and `NO_PROXY` as Go reads them. npm's libraries take no CIDR, and would proxy loopback.
import { contains, parseAddress, parseCidr } from "../../base/formats/cidr.js";

const ALWAYS_DIRECT = "127.0.0.0/8,::1";

function bypassesProxy(entry: string, host: string, port: string): boolean {
  const [address, range] = [parseAddress(host), parseCidr(entry)];
  if (entry === "*" || range) return !range || (address !== undefined && contains(range, address));
  const [, name = entry, onlyPort = port] =
    /^\[(.*)\]:(\d+)$/.exec(entry) ?? /^([^:]*):(\d+)$/.exec(entry) ?? [];
  if (onlyPort !== port || name === "") return false;
  const named = parseAddress(name);
  if (address) return named !== undefined && contains(named, address);
  // `example.com` covers its subdomains too. `.example.com` and `*.example.com` cover those alone.
  return host === name || host.endsWith(name.replace(/^(\*?\.)?/, "."));
}

export function proxyFor({ protocol, hostname, port }: URL, env: NodeJS.ProcessEnv): string | undefined {
  const variable = (name: string): string => env[name.toUpperCase()] || env[name] || "";
  const isTls = protocol === "https:";
  const [proxy, host] = [variable(isTls ? "https_proxy" : "http_proxy"), hostname.replace(/^\[|\]$/g, "")];
  const entries = `${ALWAYS_DIRECT},${variable("no_proxy")}`.toLowerCase().split(",");
  const isDirect =
    host === "localhost" ||
    entries.some((entry) => bypassesProxy(entry.trim(), host, port || (isTls ? "443" : "80")));
  return proxy === "" || isDirect ? undefined : proxy.includes("://") ? proxy : `http://${proxy}`;
}
