import type { ReactNode } from "react";
import { Link } from "wouter";
import { useRun } from "../run/run-context.ts";

export function WhatIf({ event }: { event: string }): ReactNode {
  const { href } = useRun();
  return (
    <Link href={href({ view: "slice", slice: `${new URLSearchParams({ without: event })}` })}>
      What if this had not happened?
    </Link>
  );
}
