import { once } from "node:events";
import type { AddressInfo, Server } from "node:net";
import { InputError } from "@headwater/model";

/** How long the requests under way have to finish, once the server is told to stop. */
export const DRAIN_MS = 20_000;

/** `flag` is the one that chooses the port. */
export async function listen(server: Server, host: string, port: number, flag: string): Promise<AddressInfo> {
  try {
    await once(server.listen(port, host), "listening");
    return server.address() as AddressInfo;
  } catch (error) {
    const { code, message } = error as NodeJS.ErrnoException;
    throw new InputError(
      code === "EADDRINUSE"
        ? `Port ${port} on ${host} is already in use; stop what is listening there, or choose another with ${flag}.`
        : `Cannot listen on port ${port} of ${host} (${message}); check --host and ${flag}.`,
    );
  }
}
