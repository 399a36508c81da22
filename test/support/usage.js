import { readdirSync, readFileSync } from "node:fs";

const sum = (numbers) => numbers.reduce((total, one) => total + one, 0);

function ofEachThread(pid, file) {
  return readdirSync(`/proc/${pid}/task`).map((one) =>
    readFileSync(`/proc/${pid}/task/${one}/${file}`, "utf8"),
  );
}

/** What a process and its children have used, as Linux records it. The pages of Node's own code, which they share, count once. */
export function usageOf(pid) {
  const children = ofEachThread(pid, "children").join(" ").match(/\d+/g) ?? [];
  const mebibytes = (one, name) =>
    new RegExp(`${name}:\\s+(\\d+)`).exec(readFileSync(`/proc/${one}/status`, "utf8"))[1] / 1024;
  const total = (name) =>
    mebibytes(pid, name) + sum(children.map((one) => mebibytes(one, name) - mebibytes(one, "RssFile")));
  const times = [pid, ...children].flatMap((one) => ofEachThread(one, "schedstat"));
  return {
    cpuMicros: sum(times.map((text) => Number.parseInt(text, 10) / 1000)),
    peakMib: total("VmHWM"),
    mib: total("VmRSS"),
  };
}
