import { useLayoutEffect } from "preact/hooks";
import { followLink, useAddress, useParameters } from "../address";
import { hasCode } from "../api/client";
import { useLiveChanges } from "../api/live";
import { useOverview, useRead } from "../api/read";
import type { Schema } from "../api/types";
import { useTheme } from "../appearance";
import { NO_COLOURS, Palette } from "../colours";
import { Loaded, Spinner } from "../parts/Loaded";
import { DecisionDialog } from "../views/memories/Deciding";
import { Header } from "./Header";
import { Locked } from "./Locked";
import { NotOffered } from "./NotOffered";
import { Toast } from "./Toast";
import { viewAt } from "./views";

export function App() {
  const theme = useTheme();
  const key = useParameters().get("store");
  const stores = useRead("/api/stores", {}, { keep: true });
  useLayoutEffect(() => {
    document.documentElement.dataset.theme = theme;
  }, [theme]);

  if (hasCode(stores.error, "unauthorized")) return <Locked />;
  if (!stores.data) return <Loaded read={stores}>{() => null}</Loaded>;
  if (key && !stores.data.results.some((one) => one.key === key)) return <NotOffered />;
  return <OneStore key={key} stores={stores.data} />;
}

function OneStore({ stores }: { stores: Schema["Stores"] }) {
  const { name, View } = viewAt(useAddress().pathname);
  const liveness = useLiveChanges();
  const palette = useOverview().data?.palette ?? NO_COLOURS;
  useLayoutEffect(() => {
    document.title = `${name} · gitmem`;
  }, [name]);
  return (
    <div class="app" onClick={followLink}>
      <button class="skip button" onClick={() => document.querySelector("main")?.focus()}>
        Skip to the content
      </button>
      <Header stores={stores} connected={liveness !== "lost"} />
      <main tabIndex={-1}>
        <h1 class="unseen">{name}</h1>
        {/* Reading only once changes are heard leaves no gap in which to miss one. */}
        <Palette.Provider value={palette}>
          {liveness === "connecting" ? <Spinner /> : <View />}
          <DecisionDialog />
        </Palette.Provider>
      </main>
      <Toast />
    </div>
  );
}
