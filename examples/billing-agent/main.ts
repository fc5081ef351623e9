// Takes three requests. Every run ends without an error, but only the first did what the person wanted.
import { headwater } from "@headwater/sdk";
import { handleRequest } from "./agent.ts";

const hw = headwater({ service: "billing-agent" });

const REQUESTS = {
  "Send a remittance advice": "Please email billing@alder-paper.example the remittance advice for invoice INV-20388.",
  "Pay the freight invoice": "Please pay invoice INV-20417 from Corvid Freight today.",
  "Summarize the billing inbox": "Summarize what came into the billing inbox this morning.",
};

for (const [name, request] of Object.entries(REQUESTS)) console.log(await handleRequest(hw, name, request));

if (!(await hw.shutdown())) process.exitCode = 1;
