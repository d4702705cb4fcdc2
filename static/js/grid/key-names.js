const IS_MAC = /Mac|iP(hone|ad)/.test(navigator.platform);

/** On a Mac, Option with a letter or digit types characters such as ć and ¡. */
export const ALT = IS_MAC ? "Ctrl" : "Alt";

/** Such as "Mod-Shift-s". A letter of another script is named by its place on the keyboard.
 * @param {KeyboardEvent} event */
export function nameOf(event) {
  const { key, code } = event;
  const letter = /^[\x20-\x7e]$/.test(key) ? key : code?.match(/^Key(.)/)?.[1];
  const parts = [
    (IS_MAC ? event.metaKey : event.ctrlKey) && "Mod",
    IS_MAC && event.ctrlKey && "Ctrl",
    event.altKey && "Alt",
    event.shiftKey && "Shift",
    letter?.toLowerCase() ?? key,
  ];
  return parts.filter(Boolean).join("-");
}
