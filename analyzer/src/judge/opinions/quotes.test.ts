import { expect, test } from "vitest";
import { findQuote } from "./quotes.ts";

test.each([
  ['{"status":"in transit","total":48.65}', 'Status: "in  transit"', 'status":"in transit'],
  ["It can’t be changed — ever.", "can't be changed - ever", "can’t be changed — ever"],
  ['{"note":"Leave it\\nat the door"}', "leave it at the door", "Leave it\\nat the door"],
  ["You must never refund a gift card.", "must ... refund a gift", "must never refund a gift"],
  ["the fee, then the tax, then the fee is due", "the fee … is due", "the fee is due"],
  ["Log in with hunter2 as root", "with CONCEALED_0a1b2c as root", "with hunter2 as root"],
  ["订单已经发货,不能退款。", "不能退款", "不能退款"],
  ["Yes.", "yes", "Yes"],
])("in %j, the quote %j is the trace's %j", (text, quote, found) => expect(findQuote(text, quote)).toBe(found));

test.each([
  ["The total is 48.65 today", "total is 4865"],
  ["The total is 48.65 today", "total is 48"],
  ["The balance is -20 euros", "balance is 20 euros"],
  ["balance: -$20", "balance: $20"],
  ["amount < 100", "amount > 100"],
  ["Agents can't refund", "Agents can"],
  ["Refund only the delivered", "only ... delivered"],
  ["raise_invoice 840", "raise_invoice"],
  ["It cannot be cancelled", "can be cancelled"],
  ["Refund only delivered orders", "orders ... refund only"],
  ["Refund only delivered orders", "Refund"],
  ["Refund only delivered orders", "..."],
  [`Refund it ${"and so on ".repeat(200)}to me`, "Refund it ... to me"],
  ["", ""],
])("%j does not bear out %j", (text, quote) => expect(findQuote(text, quote)).toBeUndefined());
