// Prints the milliseconds of CPU that parsing its input takes, once for each round. It has a heap of its own, as a server has.
import { buffer } from "node:stream/consumers";

const body = await buffer(process.stdin);
const times = Array.from({ length: Number(process.argv[2]) }, () => {
  const before = process.cpuUsage();
  JSON.parse(body.toString());
  const { user, system } = process.cpuUsage(before);
  return (user + system) / 1000;
});
console.log(JSON.stringify(times));
