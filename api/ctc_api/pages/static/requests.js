// Requests to this server. Each gives the answer's JSON, or throws an Error whose message is for the user.
import { root } from "./dom.js";

export function send(method, path, body, { headers = {}, onprogress, signal } = {}) {
  return new Promise((resolve, reject) => {
    // Unlike `fetch`, it tells how far an upload has come.
    const request = new XMLHttpRequest(), isFile = body instanceof Blob;
    request.open(method, `${location.origin}${root}/${path}`);
    request.responseType = "json";
    request.setRequestHeader("Content-Type", isFile ? "application/octet-stream" : "application/json");
    for (const header of Object.entries(headers)) request.setRequestHeader(...header);
    if (onprogress) request.upload.onprogress = ({ loaded, total }) => onprogress(loaded / total);
    request.onload = () => {
      if (request.status < 300) return resolve(request.response);
      const { detail = `The server, or a proxy before it, answered ${request.status} ${request.statusText}.`, code } = request.response ?? {};
      reject(Object.assign(new Error(detail), { code }));
    };
    request.onerror = () => reject(new Error("The server did not answer. Check the connection, and try again."));
    request.onabort = () => reject(signal.reason);
    signal?.addEventListener("abort", () => request.abort());
    request.send(isFile ? body : JSON.stringify(body));
  });
}
