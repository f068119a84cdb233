import { X } from "lucide-preact";
import { go, here, to, useParameters, type Changes } from "../../address";
import { useOverview } from "../../api/read";
import { TypeDot } from "../../parts/Badge";
import { Select, Switch } from "../../parts/Controls";
import { TIERS } from "../../vocabulary";
import { clipped } from "../../words";
import type { Node } from "./drawn";

const narrow = (changes: Changes) => go(here({ ...changes, expand: null, cypher: null }));

/** What is chosen stays on offer after its last memory has gone, so that it can be turned off. */
const offered = (inUse: string[], chosen: string[]) => [...new Set([...inUse, ...chosen])];

export function Types({ nodes }: { nodes: Node[] }) {
  const parameters = useParameters();
  const overview = useOverview().data;
  const chosen = parameters.getAll("type");
  const around = parameters.get("around");
  const types = parameters.has("inactive") ? overview?.types : overview?.active_types;
  const isNarrowed = ["type", "tier", "scope", "around", "cypher"].some((key) =>
    parameters.has(key),
  );
  const toggled = (type: string) =>
    chosen.includes(type) ? chosen.filter((one) => one !== type) : [...chosen, type];
  return (
    <div class="chips graph-types" role="group" aria-label="Types">
      <button aria-pressed={!isNarrowed} onClick={() => go(to("/graph"))}>
        Show all
      </button>
      {around && (
        <button aria-pressed onClick={() => narrow({ around: null })}>
          Around {clipped(nodes.find(({ id }) => id === around)?.label ?? around, 40)} <X />
        </button>
      )}
      {offered(Object.keys(types ?? {}), chosen).map((type) => (
        <button
          key={type}
          aria-pressed={chosen.includes(type)}
          onClick={() => narrow({ type: toggled(type) })}
        >
          <TypeDot type={type} />
          {type}
        </button>
      ))}
    </div>
  );
}

export function Layers() {
  const parameters = useParameters();
  const overview = useOverview().data;
  const hiding = (key: string) => ({
    value: !parameters.has(key),
    onChange: (on: boolean) => narrow({ [key]: !on }),
  });
  return (
    <div class="row wrap layers">
      <Select
        label="Tier"
        value={parameters.get("tier") ?? ""}
        onChange={(tier) => narrow({ tier })}
      >
        <option value="">All tiers</option>
        {TIERS.map((tier) => (
          <option>{tier}</option>
        ))}
      </Select>
      <Select
        label="Scope"
        value={parameters.get("scope") ?? ""}
        onChange={(scope) => narrow({ scope })}
      >
        <option value="">All scopes</option>
        {offered(Object.keys(overview?.scopes ?? {}), parameters.getAll("scope")).map((scope) => (
          <option key={scope}>{scope}</option>
        ))}
      </Select>
      <Switch label="Cited code" {...hiding("no-code")} />
      {overview?.embedded && <Switch label="Similar" {...hiding("no-similar")} />}
      <Switch
        label="Inactive"
        value={parameters.has("inactive")}
        onChange={(inactive) => narrow({ inactive })}
      />
    </div>
  );
}
