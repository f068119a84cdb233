import type { ComponentChildren } from "preact";
import { ago, dated } from "../words";

/** Names and values. A value that is missing leaves its row out. */
export function Facts({ of }: { of: Record<string, ComponentChildren> }) {
  const given = Object.entries(of).filter(([, value]) => value || value === 0);
  return (
    <dl class="facts">
      {given.map(([name, value]) => (
        <div key={name}>
          <dt>{name}</dt>
          <dd>{value}</dd>
        </div>
      ))}
    </dl>
  );
}

export const Time = ({ of }: { of: string }) => (
  <time dateTime={of} title={dated(of)}>
    {ago(of)}
  </time>
);

type SectionProps = { title: string; aside?: ComponentChildren; children: ComponentChildren };

export function Section({ title, aside, children }: SectionProps) {
  return (
    <section class="section">
      <div class="row wrap section-head">
        <h3 class="grow">{title}</h3>
        {aside}
      </div>
      {children}
    </section>
  );
}

export function Card({ title, aside, children }: SectionProps) {
  return (
    <section class="card" aria-label={title}>
      <div class="row wrap card-head">
        <h2 class="grow">{title}</h2>
        {aside}
      </div>
      {children}
    </section>
  );
}
