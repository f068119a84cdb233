import { Lock, Moon, Sun } from "lucide-preact";
import { go, to, useAddress } from "../address";
import type { Schema } from "../api/types";
import { chooseTheme, useTheme } from "../appearance";
import { Badge } from "../parts/Badge";
import { IconButton } from "../parts/Button";
import { Freshness } from "./Freshness";
import { viewAt, VIEWS } from "./views";

export function Header({ stores, connected }: { stores: Schema["Stores"]; connected: boolean }) {
  const shown = viewAt(useAddress().pathname);
  const other = useTheme() === "dark" ? "light" : "dark";
  return (
    <header class="masthead">
      <a class="brand" href={to("/graph")} aria-label="gitmem">
        <img src="/static/icon.svg" alt="" width="24" height="24" />
        <span>gitmem</span>
      </a>
      <StoreSelector offered={stores.results} />
      <nav aria-label="Views">
        {VIEWS.map(({ path, name, Icon }) => (
          <a key={path} href={to(path)} aria-current={path === shown.path ? "page" : undefined}>
            <Icon />
            {name}
          </a>
        ))}
      </nav>
      <div class="row masthead-end">
        {stores.read_only && (
          <Badge tone="warning">
            <Lock /> Read-only
          </Badge>
        )}
        <Freshness connected={connected} />
        <IconButton
          icon={other === "dark" ? Moon : Sun}
          label={`Switch to the ${other} theme`}
          onClick={() => chooseTheme(other)}
        />
      </div>
    </header>
  );
}

function StoreSelector({ offered }: { offered: Schema["OfferedStore"][] }) {
  const { pathname, searchParams } = useAddress();
  const key = searchParams.get("store") ?? offered[0]?.key;
  const isShared = (name: string) => offered.filter((one) => one.name === name).length > 1;
  return (
    <select
      class="store-selector"
      aria-label="Store"
      title={offered.find((one) => one.key === key)?.path}
      value={key}
      onChange={(event) => go(to(pathname, { store: event.currentTarget.value }))}
    >
      {offered.map(({ key, name, path }) => (
        <option key={key} value={key}>
          {isShared(name) ? `${name} (${path})` : name}
        </option>
      ))}
    </select>
  );
}
