// The floor: all that any Node webhook must do. It parses the body and answers a constant.
import { readFileSync } from "node:fs";
import { createServer } from "node:https";

const [folder, port] = process.argv.slice(2);
const ANSWER = JSON.stringify({
  apiVersion: "admission.k8s.io/v1",
  kind: "AdmissionReview",
  response: { uid: "", allowed: true },
});

createServer(
  { cert: readFileSync(`${folder}/tls.crt`), key: readFileSync(`${folder}/tls.key`) },
  (request, response) => {
    const chunks = [];
    request.on("data", (chunk) => chunks.push(chunk));
    request.on("end", () => {
      JSON.parse((chunks.length === 1 ? chunks[0] : Buffer.concat(chunks)).toString());
      response.setHeader("content-type", "application/json").end(ANSWER);
    });
  },
).listen(Number(port), "127.0.0.1");
