import { type ReactNode, useEffect, useRef } from "react";

interface Props {
  label: string;
  value: string | undefined;
  /** `refining` is true after the first letter, so that one search is one step of history. */
  onChange(text: string, refining: boolean): void;
}

/** The "/" key leads here. */
export function SearchBox({ label, value = "", onChange }: Props): ReactNode {
  const input = useRef<HTMLInputElement>(null);
  useEffect(() => {
    const focus = (press: KeyboardEvent): void => {
      if (press.key !== "/" || (press.target as Element).matches("input, textarea, select")) return;
      press.preventDefault();
      input.current?.focus();
    };
    addEventListener("keydown", focus);
    return () => removeEventListener("keydown", focus);
  }, []);
  return (
    <input
      ref={input}
      type="search"
      aria-label={label}
      placeholder={label}
      maxLength={1000}
      value={value}
      onChange={(change) => onChange(change.target.value, value !== "")}
    />
  );
}
