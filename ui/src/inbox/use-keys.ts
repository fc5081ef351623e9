import { useEffect } from "react";

/** Single keys for the whole page. None fires while typing, with a modifier or, but for `repeating`, when held down. */
export function useKeys(keys: Record<string, () => void>, repeating: string[] = []): void {
  useEffect(() => {
    const listener = (press: KeyboardEvent): void => {
      const { key, target, ctrlKey, metaKey, altKey, repeat } = press;
      const isTyping = target instanceof Element && target.closest("input, textarea, select, [contenteditable]");
      if (isTyping || ctrlKey || metaKey || altKey || !Object.hasOwn(keys, key)) return;
      press.preventDefault();
      if (!repeat || repeating.includes(key)) keys[key]();
    };
    addEventListener("keydown", listener);
    return () => removeEventListener("keydown", listener);
  });
}
