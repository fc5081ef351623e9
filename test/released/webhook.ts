import { once } from "node:events";
import { writeFileSync } from "node:fs";
import { createServer } from "node:http";
import { text } from "node:stream/consumers";

/** Takes alerts, and writes the rules that lead to it into the file. */
export async function startWebhook(rulesFile) {
  const posts = [];
  const server = createServer(async (req, res) => {
    posts.push(await text(req));
    res.end();
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  const webhook = `http://127.0.0.1:${server.address().port}`;
  const rule = { name: "pager", project: "shop", on: "finding", rule: "duplicate-effect", webhook };
  writeFileSync(rulesFile, JSON.stringify([rule]));
  return { posts, close: () => server.close().closeAllConnections() };
}
