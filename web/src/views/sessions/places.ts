import { currentStore, to } from "../../address";
import { useRead } from "../../api/read";

/**
 * Finds where a step of a session was: in the store that is shown, or the one in the folder
 * `store`. A store that this server does not offer has no place.
 */
export function usePlaces() {
  const offered = useRead("/api/stores", {}).data?.results ?? [];
  return (store: string | null) => {
    const key = store ? offered.find(({ path }) => path === store)?.key : currentStore();
    if (store && !key) return undefined;
    return { key, addressOf: (id: string) => to("/memories", { store: key, id }) };
  };
}

export type Place = ReturnType<ReturnType<typeof usePlaces>>;
