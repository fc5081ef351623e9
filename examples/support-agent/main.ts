// Answers two tickets. The second goes wrong, and Headwater has to work out where.
import { headwater } from "@headwater/sdk";
import { handleTicket, type Ticket } from "./agent.ts";
import { scriptedModel } from "./scripted-model.ts";
import { Shop } from "./shop.ts";

const hw = headwater({ service: "support-agent" });
const shop = new Shop();

async function answer(ticket: Ticket, careless: boolean): Promise<void> {
  const { url, ok } = await handleTicket(hw, shop, scriptedModel({ careless }), ticket);
  console.error(`${ticket.name}: ${ok ? "refunded" : "the refund does not match the order"}`);
  console.log(url);
}

await answer(
  { name: "ticket 4811", request: "My desk lamp came with a bent arm. Can I have a refund? I'm m.okafor@example.com." },
  false,
);

shop.carrierOutages = 1;
await answer(
  {
    name: "ticket 4812",
    request: "The glass kettle arrived cracked. Please refund it. My account is j.lindqvist@example.com.",
  },
  true,
);

if (!(await hw.shutdown())) process.exitCode = 1;
