// Reading the store of a Headwater that has stopped.
import { type Engine, openEmbeddedEngine } from "@headwater/store";

export async function withEngine<Result>(folder: string, work: (engine: Engine) => Promise<Result>): Promise<Result> {
  const engine = await openEmbeddedEngine(folder);
  try {
    return await work(engine);
  } finally {
    await engine.close();
  }
}

export const selectOne = async (engine: Engine, sql: string): Promise<string> =>
  new TextDecoder().decode(await engine.query(sql, {}, "TabSeparatedRaw")).trim();

export async function checkHolds(engine: Engine, spans: number): Promise<void> {
  const held = Number(await selectOne(engine, "SELECT count() FROM records FINAL"));
  if (held !== spans) throw new Error(`${spans} spans were acknowledged, but ${held} can be read.`);
}
