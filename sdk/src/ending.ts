import { ATTR } from "@headwater/model/attributes";
import { type Context, context, type HrTime } from "@opentelemetry/api";
import { originOf, remember } from "./causes.ts";
import { guard, messageOf } from "./guard.ts";
import type { OpenStep, StepSpec } from "./open-step.ts";

/** The ways in which an open step can end. It holds no result, so a stream that nobody reads can be collected. */
export class Ending {
  readonly inside: Context;
  private readonly spec: StepSpec;
  private readonly step: OpenStep;
  /** The step only holds others, so a result that comes from one of them keeps its origin. */
  private readonly holder: boolean;

  constructor(spec: StepSpec, step: OpenStep, inside: Context, holder: boolean) {
    this.spec = spec;
    this.step = step;
    this.inside = inside;
    this.holder = holder;
  }

  /** From now on, `value` names this step. */
  claim(value: unknown): void {
    if (!(this.holder && originOf(value))) remember(value, this.step.origin);
  }

  succeed(result: unknown): void {
    this.finish(() => this.spec.onResult?.(this.step, result));
  }

  /** It gave a stream, which has ended. `items` is absent if they could not be seen. */
  drain(items: unknown[] | undefined): void {
    this.finish(() => this.report(items));
  }

  fail(error: unknown, items?: unknown[]): void {
    this.claim(error);
    this.finish(() => {
      if (items?.length) guard("what a stream gave", () => this.report(items));
      this.step.fail(guard("an error's type", () => typeOf(error)) ?? "Error", messageOf(error));
      this.spec.onError?.(this.step, error);
    });
  }

  /** Its work went on out of sight, or was never asked for. */
  lose(items?: unknown[], time?: HrTime): void {
    this.finish(() => {
      this.step.set({ attributes: { [ATTR.status]: "unknown" } });
      if (items?.length && !this.holder) this.report(items);
    }, time);
  }

  private report(items: unknown[] | undefined): void {
    const { fromItems, onResult } = this.spec;
    onResult?.(this.step, items && fromItems ? fromItems(items) : items);
  }

  private finish(note: () => void, time?: HrTime): void {
    guard("the end of a step", () => context.with(this.inside, note));
    guard("the end of a step", () => this.step.end(time));
  }
}

function typeOf(error: unknown): string {
  const { code, name } = Object(error);
  return [code, name].find((text) => typeof text === "string") ?? "Error";
}
