import type { Delivery, Destination } from "./destination.ts";
import { type Endpoint, post } from "./post.ts";
import { postAtExit } from "./post-at-exit.ts";
import { smaller } from "./smaller.ts";

const NO_SPANS = Buffer.from('{"resourceSpans":[]}');

export function httpDestination(address: string, apiKey: string): Destination {
  const url = `${address}/v1/traces`;
  const headers = { "content-type": "application/json", ...(apiKey && { authorization: `Bearer ${apiKey}` }) };
  return {
    name: url.replace(/\/\/[^/]*@/, "//"),
    advice: "Is Headwater running there? HEADWATER_URL sets the address.",
    send: (body) => postAll({ url, headers }, body),
    sendAtExit: (bodies) => postAtExit({ url, headers }, bodies),
  };
}

/** Gives up only a span that is refused by itself, however short. Parts that are sent twice do no harm. */
async function postAll(endpoint: Endpoint, body: Uint8Array): Promise<Delivery> {
  const whole = await post(endpoint, body);
  if (whole.outcome !== "refused") return whole;
  // What refuses even this has no quarrel with the spans, as when plain HTTP is sent to a port for TLS.
  const probe = await post(endpoint, NO_SPANS);
  if (probe.outcome !== "delivered") return probe.outcome === "refused" ? { ...probe, outcome: "unreachable" } : probe;
  return postParts(endpoint, body, whole);
}

async function postParts(endpoint: Endpoint, refused: Uint8Array, refusal: Delivery): Promise<Delivery> {
  const parts = smaller(refused);
  let result: Delivery = parts.length > 0 ? { outcome: "delivered" } : refusal;
  for (const part of parts) {
    const first = await post(endpoint, part);
    const delivery = first.outcome === "refused" ? await postParts(endpoint, part, first) : first;
    if (delivery.outcome === "refused") result = delivery;
    else if (delivery.outcome !== "delivered") return delivery;
  }
  return result;
}
