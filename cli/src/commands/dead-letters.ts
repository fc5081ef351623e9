import { InputError, plural } from "@headwater/model";
import { Command, Option } from "commander";
import { OutsideError } from "../errors.ts";
import { jsonOption } from "../options/common.ts";
import { type KafkaFlags, kafkaOf, withKafka } from "../options/kafka.ts";
import { printJson, printStory, tell } from "../terminal/output.ts";

export function deadLettersCommand(): Command {
  const command = new Command("dead-letters")
    .description("list the Kafka messages that could not be stored, and replay or dismiss them")
    .option("--replay", "send them to the writers again")
    .addOption(new Option("--dismiss", "give them up, so that the writers delete them from Kafka").conflicts("replay"))
    .addOption(jsonOption());
  return withKafka(command).action(
    async (options: KafkaFlags & { replay?: boolean; dismiss?: boolean; json?: boolean }) => {
      const kafka = kafkaOf(options);
      if (!kafka) throw new InputError("Say where Kafka is, with --kafka-brokers or HEADWATER_KAFKA_BROKERS.");
      const fate = options.replay ? "replayed" : options.dismiss ? "dismissed" : undefined;
      const letters = (await import("@headwater/server/kafka")).deadLetters(kafka, fate);
      let count = 0;
      for await (const letter of fromOutside(letters)) {
        const { origin, project, bytes, reason } = letter;
        const lines = [
          { text: `${origin}, project ${project || "unknown"}, ${plural(bytes, "byte")}` },
          { lead: "  ", text: reason },
        ];
        await (options.json ? printJson(letter) : printStory([lines]));
        count++;
      }
      tell(
        `${plural(count, "dead letter")}${fate ? ` ${fate}` : ""}.${options.replay ? " Any that fail again are listed anew." : ""}`,
      );
    },
  );
}

async function* fromOutside<Item>(items: AsyncIterable<Item>): AsyncGenerator<Item> {
  try {
    yield* items;
  } catch (error) {
    throw error instanceof InputError ? error : new OutsideError((error as Error).message);
  }
}
