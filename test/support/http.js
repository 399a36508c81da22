import { request } from "node:https";
import { text } from "node:stream/consumers";

/** One HTTPS call. A body that is neither text nor bytes is sent as JSON. */
export function call(url, { body, headers, ...options } = {}) {
  const isRaw = body === undefined || typeof body === "string" || Buffer.isBuffer(body);
  return new Promise((resolve, reject) => {
    const sent = request(url, {
      method: body === undefined ? "GET" : "POST",
      headers: { "content-type": "application/json", ...headers },
      ...options,
    });
    sent.on("error", reject).on("response", (response) => {
      const certificate = response.socket.getPeerX509Certificate();
      text(response).then((answer) => {
        const json = answer.startsWith("{") ? JSON.parse(answer) : undefined;
        resolve({
          status: response.statusCode,
          headers: response.headersDistinct,
          text: answer,
          json,
          certificate,
        });
      }, reject);
    });
    sent.end(isRaw ? body : JSON.stringify(body));
  });
}
