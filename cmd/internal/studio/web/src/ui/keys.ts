export const modifier = navigator.userAgent.includes("Mac") ? "⌘" : "Ctrl+";

/** Whether a key is meant for a field, the editor or a dialog, and so is no shortcut. */
export function isTyping({ target }: KeyboardEvent): boolean {
  return target instanceof Element && target.closest(".cm-editor, dialog, select, input:not([type=range], [type=checkbox])") !== null;
}
