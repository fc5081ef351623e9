import { eventRefText, type Hop } from "@headwater/model";
import { indented, type Paragraph, section } from "../terminal/story.ts";
import { bullet, marked } from "./parts.ts";

export function trailSection(hops: Hop[] = []): Paragraph {
  return section(
    marked("What it had from other runs", true),
    hops.flatMap(({ text, writer, origin }) => [
      bullet(text),
      indented(eventRefText({ run: writer.run, event: origin ?? writer.event }), "command", 2),
    ]),
  );
}
