// The types of the DevTools protocol, in the version of the lowest Chrome that the manifest allows.

import type { ProtocolMapping } from "devtools-protocol/types/protocol-mapping.js";

type Commands = ProtocolMapping.Commands;

export type Command = keyof Commands;
export type ParamsOf<M extends Command> = Commands[M]["paramsType"][0];
export type ResultOf<M extends Command> = Commands[M]["returnType"];

/** The commands that send input or navigate. Only `input.ts` has a way to send them, and only the gate may use that. */
export type ActingCommand = Exclude<
  Command & (`Input.${string}` | `Page.${"navigate" | "reload" | "navigateToHistoryEntry"}`),
  "Input.setInterceptDrags"
>;
export type AskingCommand = Exclude<Command, ActingCommand>;

/** The debugger session of a frame or a worker in another process; none for the tab's own. */
export type Target = string | undefined;
