import type { Engine } from "./engine.ts";

/** Opens and prepares an engine when it is first needed, and at each use until that succeeds. */
export function lateEngine(open: () => Promise<Engine>, prepare: (engine: Engine) => Promise<void>): Engine {
  let opening: Promise<Engine> | undefined;
  let opened: Engine | undefined;

  async function openPrepared(): Promise<Engine> {
    try {
      opened = await open();
      await prepare(opened);
      return opened;
    } catch (error) {
      await opened?.close();
      opening = opened = undefined;
      throw error;
    }
  }
  function engine(): Promise<Engine> {
    opening ??= openPrepared();
    return opening;
  }

  return {
    command: async (...args) => (await engine()).command(...args),
    insert: async (...args) => (await engine()).insert(...args),
    insertPromptly: async (...args) => (await engine()).insertPromptly(...args),
    query: async (...args) => (await engine()).query(...args),
    async *stream(...args) {
      yield* (await engine()).stream(...args);
    },
    close: async () => opened?.close(),
  };
}
