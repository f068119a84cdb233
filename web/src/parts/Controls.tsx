import { Search } from "lucide-preact";
import type { ComponentChildren } from "preact";
import { useEffect, useState } from "preact/hooks";

type Control<T> = { label: string; value: T; onChange: (value: T) => void };

export function Switch({ label, value, onChange }: Control<boolean>) {
  return (
    <label class="switch">
      <input type="checkbox" role="switch" checked={value} onChange={() => onChange(!value)} />
      {label}
    </label>
  );
}

export function Select(props: Control<string> & { children: ComponentChildren }) {
  return (
    <select
      aria-label={props.label}
      value={props.value}
      onChange={(event) => props.onChange(event.currentTarget.value)}
    >
      {props.children}
    </select>
  );
}

export function SearchBox(props: Control<string> & { placeholder?: string }) {
  const { label, placeholder = label, value, onChange } = props;
  return (
    <div class="search-box">
      <Search />
      <input
        type="search"
        aria-label={label}
        placeholder={placeholder}
        value={value}
        onInput={(event) => onChange(event.currentTarget.value)}
      />
    </div>
  );
}

/** A value once it has stopped changing, as typing does. */
export function useSettled<T>(value: T, milliseconds = 150): T {
  const [settled, setSettled] = useState(value);
  useEffect(() => {
    const timer = setTimeout(() => setSettled(value), milliseconds);
    return () => clearTimeout(timer);
  }, [value]);
  return settled;
}
