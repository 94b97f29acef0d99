// What the worker can ask of a document: `page.ask(frame, NAME, …)`, or `element.ask(NAME, …)` for a function whose
// first parameter is a node. Scrolling into view and setting a guard count as asking. A question may be asked twice, unless
// it is among the `ADVANCING` of `driver/scripts.ts`.

export { aim, aimAtSpot, faultOf, frameIsHovered, isHovered, middleOf } from "./action/aim.ts";
export { obstacleAt, passesPressOn, placeInView, scrollToPlace } from "./action/aim.ts";
export { listDocument, listMessages } from "./action/arrival.ts";
export { listChanges, listChangesUnlessNew } from "./action/changes.ts";
export { askGuard, awaitVerdict, keepOut } from "./action/guards.ts";
export { drawnAfterLoad } from "./action/loaded.ts";
export { markPanels, measurePanels, wheelPointFor, wheelPointForPage } from "./action/scroll.ts";
export { hasHeardInput, isScriptDue, startWatch, stopWatch, unrestAfterFrame } from "./action/watch.ts";
export { coverSecrets, uncoverSecrets } from "./covers.ts";
export { identify } from "./debug/naming.ts";
export { culpritOf, obstaclesOf } from "./debug/obstacles.ts";
export { offeredTools } from "./debug/page-tools.ts";
export { boxModel, computedStyles, styledElement } from "./debug/styles.ts";
export { vitals } from "./debug/vitals.ts";
export { documentBytes } from "./document-bytes.ts";
export { nextPaint, scrollingEnded } from "./drawing.ts";
export { countedInput } from "./early.ts";
export { calendarStep, planCalendarStep } from "./fields/calendar.ts";
export { fieldFor, inspectField, inspectFields, onlyMatch } from "./fields/field.ts";
export { fileInputOf, opensPicker } from "./fields/files.ts";
export { focusedElement, hasFocus, passwordThatLostFocus, reusedFor } from "./fields/focus.ts";
export { afterKey, blockKeys, endGuard, guardKeys, guardedField } from "./fields/key-guard.ts";
export { boxOf, elementAt, frameMatrix, rootElement } from "./geometry.ts";
export {
  controlOfList,
  listOptions,
  listedOption,
  noteOtherLists,
  refOfOption,
  scrollOptions,
  searchFieldOf,
} from "./fields/options.ts";
export { faultOfReach, fieldIfReady } from "./fields/reach.ts";
export { daySection, monthSection, yearSection } from "./fields/sections.ts";
export { keyedNode, keyedNodes } from "./refs/keys.ts";
export { controlAndRow, lineOfPointed, selectedText } from "./shown.ts";
export { haveFieldsChanged, lookUpTargets, matchIfReady } from "./targets/ahead.ts";
export { faultOfSelector } from "./targets/lookup.ts";
export { checkRef } from "./targets/wording.ts";
export { beginSweep, chooseTable, endSweep, leadsOn, sweepOn } from "./tables/turns.ts";
export { beginReading, beginReadingAhead, goOnReading, search } from "./view/outline.ts";
export { standInFor } from "./view/stand-ins.ts";
export { isShown } from "./view/sight.ts";
export { documentText, isUsable, sighting } from "./view/sighting.ts";
export { learnClosedRoots, learnFrame, learnInternals, learnListeners, takeStock } from "./view/survey.ts";
export { keepListeners } from "./view/tree.ts";
export { holdBackMenu, viewport } from "./viewport.ts";
