// Ends the wait of a load that `loads.ts` called off.

/** Gives whether this document still had that load. */
export default function goOn(id: number, isAllowed: boolean) {
  const waiting = globalThis.tabrelaySafeguards?.waiting;
  const load = waiting?.get(id);
  waiting?.delete(id);
  if (isAllowed) load?.goOn();
  else load?.giveUp?.();
  return load !== undefined;
}
