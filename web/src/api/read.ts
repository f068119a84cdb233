import { keepPreviousData, QueryClient, useQuery } from "@tanstack/preact-query";
import { currentStore, useParameters } from "../address";
import { call } from "./client";
import type { Arguments, Path } from "./types";

// The server is on this machine, so it is asked even when the browser has no network.
export const answers = new QueryClient({
  defaultOptions: {
    queries: { networkMode: "always", retry: false, gcTime: 0, refetchOnWindowFocus: false },
    mutations: { networkMode: "always" },
  },
});

/** Reads again all that is on screen. */
export const refresh = () => answers.invalidateQueries();

export const reading = <P extends Path<"get">>(path: P, given: Arguments<"get", P>) => ({
  queryKey: [currentStore(), path, given],
  queryFn: () => call("get", path, given),
});

type Options = {
  enabled?: boolean;
  /** Show the answer to the last question until this one's arrives. */
  keep?: boolean;
  /** For what changes without a file of the store changing. */
  everySeconds?: number;
};

export function useRead<P extends Path<"get">>(
  path: P,
  given: Arguments<"get", P>,
  { enabled = true, keep = false, everySeconds = 0 }: Options = {},
) {
  return useQuery({
    ...reading(path, given),
    enabled,
    placeholderData: keep ? keepPreviousData : undefined,
    refetchInterval: everySeconds * 1000,
  });
}

export const useOverview = () => useRead("/api/overview", {});

export const useCanWrite = () => useRead("/api/stores", {}).data?.read_only === false;

/** The key of the store that is shown, even if the address leaves it to the server. */
export function useStoreKey() {
  const own = useRead("/api/stores", {}).data?.results[0]?.key;
  return useParameters().get("store") ?? own ?? "";
}
