// What the worker can do to an element from inside its document. Only the gate calls these (`action/gate.ts`).

export { callOfferedTool } from "./debug/page-tools.ts";
export { insertAtOnce, offerPaste } from "./fields/field.ts";
export { takeFocus } from "./fields/focus.ts";
export { leaveAndReturn, leaveFocused, setValue, toggle } from "./fields/form.ts";
export { selectOptions } from "./fields/options.ts";
export { setInTurn } from "./fields/series.ts";
