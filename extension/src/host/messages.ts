// The messages that a host sends. `docs/protocol.md` has their meaning.

import type { CallRecord } from "./journal.ts";

export interface ToolRequest {
  type: "tool_request";
  method: string;
  params?: {
    tool_use_id?: string;
    tool?: unknown;
    args?: unknown;
    session_scope?: { sessionId?: unknown; agent?: unknown; agentKey?: unknown; readOnly?: unknown };
  };
  record?: CallRecord;
  timeout_ms?: number;
  sent_at: number;
  clock: number;
  path?: string;
  machine?: string;
  owner?: unknown;
  read_only?: boolean;
}

export type HostMessage =
  | ToolRequest
  | { type: "cancel"; tool_use_id: string }
  | { type: "session_end"; sessionId: string }
  | { type: "host_state"; protocol: number; shared?: boolean; sites?: string };
