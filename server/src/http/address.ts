import type { AddressInfo } from "node:net";

/** A URL at which this machine reaches a listening address. */
export function urlOf({ address, port }: AddressInfo): string {
  const host = address === "0.0.0.0" || address === "::" ? "127.0.0.1" : address.replace(/^::ffff:(?=\d+\.)/, "");
  return `http://${host.includes(":") ? `[${host}]` : host}:${port}`;
}
