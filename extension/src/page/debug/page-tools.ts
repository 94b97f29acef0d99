// The tools that a document offers by WebMCP.

export interface OfferedTool {
  name: string;
  description: string;
  inputSchema?: object;
}

interface ModelContext extends EventTarget {
  getTools(): Promise<(OfferedTool & { window: Window })[]>;
  executeTool(tool: OfferedTool, input: object): Promise<string | null>;
}

const LONGEST_ANSWER = 1_000_000;

export const mayOfferTools = () => contextOf() !== undefined;

function contextOf() {
  // An element named "modelContext" can take the property's place.
  const isOffered = "modelContext" in Document.prototype;
  const context = isOffered ? (Reflect.get(Document.prototype, "modelContext", document) as ModelContext) : undefined;
  return context && "getTools" in context ? context : undefined;
}

/** The browser also lists the tools of other frames, and refuses a frame that may have none. */
async function ownTools() {
  const all = await contextOf()
    ?.getTools()
    .catch(() => []);
  return all?.filter((tool) => tool.window === window);
}

/** Nothing if the browser has no WebMCP here. */
export async function offeredTools(): Promise<OfferedTool[] | undefined> {
  return (await ownTools())?.map(({ name, description, inputSchema }) => ({ name, description, inputSchema }));
}

/** An answer of `null` means that the tool loaded another page. */
export async function callOfferedTool(
  _root: Element,
  name: string,
  input: object,
): Promise<{ refused: true } | { failed: string } | { answer: string | null } | { awaitsSubmit: true }> {
  const [context, tool] = [contextOf(), (await ownTools())?.find((one) => one.name === name)];
  if (!context || !tool) return { refused: true };
  const answering = context.executeTool(tool, input).then(
    (answer) => ({ answer: answer?.slice(0, LONGEST_ANSWER) ?? null }),
    (error: Error) => ({ failed: error.message }),
  );
  // The browser only fills such a form in, and answers once somebody submits it.
  const form = document.querySelector(`form[toolname="${CSS.escape(name)}"]:not([toolautosubmit])`);
  if (!form) return answering;
  const filled = new Promise<{ awaitsSubmit: true }>((resolve) => {
    context.addEventListener("toolactivated", () => resolve({ awaitsSubmit: true }), { once: true });
  });
  return Promise.race([answering, filled]);
}
