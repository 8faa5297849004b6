// Carry a job to Python in this browser, unless the build has answered it already.

import { AHEAD, LIMITS } from "./built.js";
import { Pool } from "./python-pool.js";
import { refusal } from "./python.js";
import { keepForOffline } from "./updates.js";

const inOrder = (_, value) =>
  value?.constructor === Object
    ? Object.fromEntries(Object.entries(value).sort(([a], [b]) => (a < b ? -1 : 1)))
    : value;
const keyOf = (request) => JSON.stringify(request, inOrder);
const numbers = new Map(AHEAD.map((request, number) => [keyOf(request), number]));
const pool = new Pool(keepForOffline);
document.documentElement.dataset.started = "";

async function answeredAhead(job, fields) {
  const number = numbers.get(keyOf([job, fields]));
  if (number === undefined) return null;
  return fetch(new URL(`ahead-${number}.bin`, import.meta.url))
    .then(({ body }) => new Response(body.pipeThrough(new DecompressionStream("deflate"))).json())
    .catch(() => null);
}

// Gives a `result` or an `error`; or null, if it was cancelled.
export async function send(job, fields, options) {
  const body = JSON.stringify(fields);
  if (new Blob([body]).size > LIMITS.REQUEST_BYTES) {
    const limit = LIMITS.REQUEST_BYTES.toLocaleString("en");
    const message = `this is too large for the page, whose limit is ${limit} bytes`;
    return refusal("request-too-large", message);
  }
  return (await answeredAhead(job, fields)) ?? pool.run(job, body, options);
}
