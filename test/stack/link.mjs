import { once } from "node:events";
import { connect, createServer } from "node:net";

/** A TCP proxy to a port on loopback, which stands for the network on the way there. */
export async function startLink(port) {
  const sockets = new Set();
  let state = "up";
  /** What a black hole has swallowed, in order. */
  let held = [];
  const pass = (deliver) => (state === "silent" ? held.push(deliver) : deliver());
  const reset = () => {
    for (const socket of sockets)
      socket.connecting || socket.writableEnded ? socket.destroy() : socket.resetAndDestroy();
  };

  const server = createServer({ noDelay: true }, (near) => {
    if (state === "refusing") return near.resetAndDestroy();
    const far = connect({ port, host: "127.0.0.1", noDelay: true });
    for (const [from, to] of [
      [near, far],
      [far, near],
    ]) {
      sockets.add(from);
      from.on("data", (bytes) => pass(() => to.writable && to.write(bytes)));
      from.on("error", () => {});
      from.on("close", () => {
        sockets.delete(from);
        pass(() => to.end(() => to.destroy()));
      });
    }
  });
  await once(server.listen(0, "127.0.0.1"), "listening");

  return {
    address: `127.0.0.1:${server.address().port}`,
    /** Nothing gets through, and neither end is told. */
    blackHole() {
      state = "silent";
    },
    /** Resets every connection, and each new one. */
    refuse() {
      [state, held] = ["refusing", []];
      reset();
    },
    /** What was held arrives late, as TCP would send it again. */
    heal() {
      state = "up";
      for (const deliver of held.splice(0)) deliver();
    },
    stop() {
      server.close();
      for (const socket of sockets) socket.destroy();
    },
  };
}
