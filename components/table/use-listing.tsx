import { parseAsInteger, parseAsStringLiteral, useQueryState } from "nuqs";
import type { ReactNode } from "react";
import { useDebounce } from "use-debounce";
import { Choice } from "../ui/choice";

/** A page number that lives in the URL. */
export function usePage(key = "page"): [number, (page: number) => void] {
  return useQueryState(key, parseAsInteger.withDefault(1));
}

/** One of some options, kept in the URL, and the control that chooses it. The first is the default. */
export function useChoice<Key extends string>(
  key: string,
  label: string,
  options: Record<Key, string>,
  onChange?: () => void,
): [Key, ReactNode] {
  const keys = Object.keys(options) as [Key, ...Key[]];
  const [value, setValue] = useQueryState(key, parseAsStringLiteral(keys).withDefault(keys[0]));
  const choose = (chosen: Key): void => {
    setValue(chosen);
    onChange?.();
  };
  return [value, <Choice key={key} label={label} options={options} value={value} onChange={choose} />];
}

interface Listing<Order> {
  input: { page: number; search: string; order: Order };
  tools: ReactNode;
  setPage(page: number): void;
}

/** The page, filter and order of a list of named things. The server applies all three. */
export function useListing<Order extends string>(orders: Record<Order, string>): Listing<Order> {
  const [page, setPage] = usePage();
  const [typed, setTyped] = useQueryState("search", { defaultValue: "" });
  const [search] = useDebounce(typed, 250);
  const [order, orderChoice] = useChoice("order", "Order", orders, () => setPage(1));
  const tools = (
    <>
      <input
        type="search"
        aria-label="Filter by name"
        placeholder="Filter by name"
        className="input w-40 max-sm:w-full"
        value={typed}
        onChange={(event) => {
          setTyped(event.target.value);
          setPage(1);
        }}
      />
      {orderChoice}
    </>
  );
  return { input: { page, search, order }, tools, setPage };
}
