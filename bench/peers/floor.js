// The floor: all that any Node webhook must do. It parses the body and answers a constant.
import { readFileSync } from "node:fs";
import { createServer } from "node:https";

const [folder, port] = process.argv.slice(2);
const ANSWER = JSON.stringify({
  apiVersion: "admission.k8s.io/v1",
  kind: "AdmissionReview",
  response: { uid: "", allowed: true },
});
const MAX_BATCH_BYTES = 256 * 1024;

// As fieldgate does, it takes the reviews of one turn of the event loop together, which is faster.
let [batch, bytes] = [[], 0];
function flush() {
  const calls = batch;
  [batch, bytes] = [[], 0];
  for (const { body } of calls) JSON.parse(body.toString());
  for (const { response } of calls) response.setHeader("content-type", "application/json").end(ANSWER);
}

createServer(
  { cert: readFileSync(`${folder}/tls.crt`), key: readFileSync(`${folder}/tls.key`) },
  (request, response) => {
    const chunks = [];
    request.on("data", (chunk) => chunks.push(chunk));
    request.on("end", () => {
      const body = chunks.length === 1 ? chunks[0] : Buffer.concat(chunks);
      batch.push({ body, response });
      bytes += body.length;
      if (bytes > MAX_BATCH_BYTES) flush();
      else if (batch.length === 1) setImmediate(flush);
    });
  },
).listen(Number(port), "127.0.0.1");
