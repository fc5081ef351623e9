import type { Destination } from "./destination.ts";
import { post } from "./post.ts";
import { postAtExit } from "./post-at-exit.ts";

export function httpDestination(address: string, apiKey: string): Destination {
  const url = `${address}/v1/traces`;
  const headers = { "content-type": "application/json", ...(apiKey && { authorization: `Bearer ${apiKey}` }) };
  return {
    name: url.replace(/\/\/[^/]*@/, "//"),
    advice: "Is Headwater running there? HEADWATER_URL sets the address.",
    send: (body) => post({ url, headers }, body),
    sendAtExit: (bodies) => postAtExit({ url, headers }, bodies),
  };
}
