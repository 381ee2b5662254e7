// A user's program, on the types that openapi-typescript wrote. Arguments: URL KEY FILE.
import { openAsBlob, writeFileSync } from "node:fs";
import createClient from "openapi-fetch";
import type { components, paths } from "./made.js";

const [baseUrl, key, file] = process.argv.slice(2);
const ctc = createClient<paths>({ baseUrl, headers: { Authorization: `Bearer ${key}` } });
const waiting = { query: { wait: 600 } };

function sure<Data>(answer: { data?: Data; error?: components["schemas"]["Problem"] }): Data {
  if (answer.data === undefined) throw new Error(answer.error?.detail);
  return answer.data;
}

const bytes = await openAsBlob(file);
const upload = sure(await ctc.POST("/v1/files", { body: "", bodySerializer: () => bytes, headers: { "Content-Type": "application/octet-stream" } }));
const dataset = sure(await ctc.POST("/v1/datasets", { params: waiting, body: { files: [upload.id] } }));
const { id } = sure(
  await ctc.POST("/v1/classifications", { params: waiting, body: { dataset: dataset.id, method: { name: "kmeans", k: 9 } } }),
);
const params = { path: { id } };
const { data } = await ctc.GET("/v1/classifications/{id}/catalogue", { params });
const types = data?.days.map((day) => day.type);
const csv = sure(await ctc.GET("/v1/classifications/{id}/catalogue.csv", { params, parseAs: "text" }));
writeFileSync("catalogue.csv", csv);
const maps = sure(await ctc.GET("/v1/classifications/{id}/composites.nc", { params, parseAs: "arrayBuffer" }));
writeFileSync("composites.nc", new Uint8Array(maps));
console.log(JSON.stringify({ id, upload: upload.id, types }));

type Schemas = components["schemas"];
export const others: Schemas["ClassificationRequest"]["method"][] = [
  { name: "pct", k: 8 },
  { name: "ward", k: 9 },
  { name: "som", rows: 3, cols: 3 },
];
export const study: Schemas["StudyRequest"] = { dataset: "", methods: [{ name: "kmeans", k: [6, 9], restarts: 10 }] };
// @ts-expect-error: k-means needs its k.
export const short: Schemas["ClassificationRequest"] = { dataset: "", method: { name: "kmeans" } };
// @ts-expect-error: there is no such flag.
data?.days[0].flags.includes("misspelt");
// @ts-expect-error: nor such a reason.
export const reason: Schemas["TimelineDay"]["reason"] = "misspelt";
