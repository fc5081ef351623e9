import { lookup } from "node:dns/promises";
import { once } from "node:events";
import type { AddressInfo, Server } from "node:net";
import { InputError } from "@headwater/model";

/** How long the requests under way have to finish, once the server is told to stop. */
export const DRAIN_MS = 20_000;

/** The address that a name stands for. Whether keys are needed depends on it, and is settled before anything listens. */
export async function addressOf(host: string): Promise<string> {
  try {
    return (await lookup(host)).address;
  } catch (error) {
    throw new InputError(`Cannot listen on ${host} (${(error as Error).message}); check --host.`);
  }
}

/** Gives a URL at which this machine reaches it. `flag` is the one that chooses the port. */
export async function listen(server: Server, host: string, port: number, flag: string): Promise<string> {
  try {
    await once(server.listen(port, host), "listening");
    const { address, port: bound } = server.address() as AddressInfo;
    const near = address === "0.0.0.0" || address === "::" ? "127.0.0.1" : address.replace(/^::ffff:(?=\d+\.)/, "");
    return `http://${near.includes(":") ? `[${near}]` : near}:${bound}`;
  } catch (error) {
    const { code, message } = error as NodeJS.ErrnoException;
    throw new InputError(
      code === "EADDRINUSE"
        ? `Port ${port} on ${host} is already in use; stop what is listening there, or choose another with ${flag}.`
        : `Cannot listen on port ${port} of ${host} (${message}); check --host and ${flag}.`,
    );
  }
}
