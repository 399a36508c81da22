import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { run } from "../test/support/processes.js";
import { inRepository, LOAD_CORE, scratch } from "./servers.js";

export const ROUNDS = Number(process.env.ROUNDS ?? 9);
export const SECONDS = Number(process.env.SECONDS_PER_ROUND ?? 2);

/** The requests that wrk leaves in flight must not run on into the next server's turn. */
async function untilIdle(server) {
  for (let before = 0; server.usage().cpuMicros - before > 5000; await sleep(100))
    before = server.usage().cpuMicros;
}

/** Checks the server's verdict, then loads it from 16 connections. */
export async function load(server, { body, isAllowed }, seconds = SECONDS) {
  const { allowed } = (await server.ask(body)).json.response;
  if (server.judges !== false && allowed !== isAllowed)
    throw new Error(`${server.name} gave the wrong verdict`);
  await server.scrape();
  const file = join(scratch, "body.json");
  writeFileSync(file, body);

  const before = server.usage().cpuMicros;
  const wrk = [
    "wrk",
    "-t1",
    "-c16",
    `-d${seconds}s`,
    "--timeout=60s",
    "-s",
    inRepository("bench/post.lua"),
    server.url,
  ];
  const { code, stdout, stderr } = await run("taskset", ["-c", LOAD_CORE, ...wrk], { env: { BODY: file } });
  if (code !== 0) throw new Error(`wrk, which the benchmark needs, failed: ${stderr}`);
  const cpuMicros = server.usage().cpuMicros - before;
  await untilIdle(server);

  const { requests, micros, p50, p99, errors } = JSON.parse(stdout.trim().split("\n").at(-1));
  if (errors > 0) throw new Error(`${errors} requests to ${server.name} failed`);
  return {
    requests,
    perSecond: (requests * 1e6) / micros,
    p50: p50 / 1000,
    p99: p99 / 1000,
    cpuMicros: cpuMicros / requests,
  };
}
