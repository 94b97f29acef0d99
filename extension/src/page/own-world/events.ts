// The isolated world and the page's own share only the DOM, so they speak by events on the window.

/** Begins the names of the events by which the library asks what an action has set going (`causes.ts`). */
export const CAUSES_EVENT = "tabrelay-action";
